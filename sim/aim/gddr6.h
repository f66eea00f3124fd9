/* SPDX-License-Identifier: MIT */
/* The time of one GDDR6 channel with AiM's additions, in its own cycles. It advances by a
   run of column accesses to one row, and never by a cycle. Rows stay open until another
   is needed. There is no refresh. */

#ifndef SIM_AIM_GDDR6_H
#define SIM_AIM_GDDR6_H

#include "sim/aim/command.h"
#include "sim/model/moments.h"

enum { GDDR6_MAX_QUEUE = 64 };

/* The kinds of column access. */
enum gddr6_access {
    GDDR6_NOTHING,
    GDDR6_READ,
    GDDR6_WRITE,
    GDDR6_WRITE_ALL,
    GDDR6_READ_REGISTER,
    GDDR6_WRITE_REGISTER,
    GDDR6_COPY_OUT,
    GDDR6_COPY_IN,
    GDDR6_MAC,
    GDDR6_MAC_ALL,
    GDDR6_MULTIPLY,
    GDDR6_ACTIVATE
};

struct gddr6_run {
    enum gddr6_access access;
    uint32_t count, bank, row;
    uint64_t arrival;

    /* The answer. */
    uint64_t queued; /* when its last access had a place in the queue */
    uint64_t done;
    uint64_t energy_fj;
};

/* Start one zeroed. A time is the earliest at which that thing may next happen. */
struct gddr6_channel {
    struct gddr6_bank {
        bool is_open;
        uint32_t row;
        uint64_t opened; /* in the past */
        uint64_t open, close;
    } banks[AIM_BANKS];
    uint64_t command, column, open, read;
    uint64_t write; /* of the data, not of the command */
    bool is_on_registers, was_ordinary;

    uint64_t accesses;
    uint64_t issued[GDDR6_MAX_QUEUE]; /* when the latest left the queue, as a ring */
};

void pimsim_gddr6_time(struct gddr6_channel *channel, const struct pim_aim *aim,
                       struct gddr6_run *run);

#endif
