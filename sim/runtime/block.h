/* SPDX-License-Identifier: MIT */
/* A block of probed host code, decoded once from its description (libisa/probe.h). */

#ifndef SIM_RUNTIME_BLOCK_H
#define SIM_RUNTIME_BLOCK_H

#include "libisa/probe.h"
#include "sim/channel.h"
#include "sim/runtime/host.h"

/* An address in terms of a probe's registers. A missing register has scale 0. */
struct block_address {
    uint64_t constant;
    uint8_t base, base_scale, index, index_scale;
    bool is_plain; /* the above is all, and FORM is not needed */
    struct probe_address form;
};

struct block {
    /* Itself, if a record is enough to run it and it can wait. entry.S reads this. */
    const struct block *if_batched;

    const struct core_block *timing; /* NULL under --functional */
    struct channel_site *entry;
    uint32_t instruction_count, address_count;
    enum probe_kind kind;
    bool is_plain; /* so is its kind, and so are all its addresses */
    int step;
    const struct routine *routine; /* its callee, if that is a known one */
    uint64_t *located;             /* room for the model addresses of one execution */
    struct block_address addresses[];
};

static inline uint64_t block_address_sum(const struct block_address *address, const uint64_t *gprs)
{
    return address->constant + gprs[address->base] * address->base_scale +
           gprs[address->index] * address->index_scale;
}

/* The block that follows the probe at CODE. */
const struct block *pimsim_find_block(const uint8_t *code);

/* Appends the model addresses of one that is not plain. HOST is needed only for lanes. */
uint64_t *pimsim_locate_with_care(const struct block_address *address, const uint64_t *gprs,
                                  const struct host *host, uintptr_t thread_pointer, uint64_t *out);

#endif
