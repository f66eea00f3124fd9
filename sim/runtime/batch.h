/* SPDX-License-Identifier: MIT */
/* Probes on their way to the model. __pim_probe only copies the general registers into
   the next record; the costly entry into C is made once for a batch. Records are chained,
   since only a test for zero leaves the flags alone. Assembly includes this too. */

#ifndef SIM_RUNTIME_BATCH_H
#define SIM_RUNTIME_BATCH_H

#define RECORD_NEXT 0
#define RECORD_BLOCK 8
#define RECORD_GPRS 16

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

enum { BATCH_RECORDS = 128 };

struct record {
    struct record *next; /* NULL in the last */
    const struct block *block;
    uint64_t gprs[16];
};

/* Any thread may drain a batch. Only its own starts it again, and never from a signal handler. */
struct batch {
    struct record *_Atomic cursor; /* the next to be filled; NULL if there is none */
    struct record *unread;
    struct record call; /* one that may have left probed code; it has no block if there is none */
    struct record records[BATCH_RECORDS];
};

/* Drops what it holds, and sends the next probe the slow way. */
static inline void close_batch(struct batch *batch)
{
    batch->cursor = batch->unread = NULL;
    batch->call.block = NULL;
}

_Static_assert(offsetof(struct record, next) == RECORD_NEXT &&
                   offsetof(struct record, block) == RECORD_BLOCK &&
                   offsetof(struct record, gprs) == RECORD_GPRS &&
                   offsetof(struct batch, cursor) == 0,
               "entry.S relies on this layout");

#endif
#endif
