/* SPDX-License-Identifier: MIT */
/* The time of the whole device. A dispatcher takes one command in each cycle and hands its
   column accesses to the channels (gddr6.h). It stalls while a channel's queue is full, and
   for a command that later ones must wait for. */

#ifndef SIM_AIM_TIMING_H
#define SIM_AIM_TIMING_H

#include "sim/aim/gddr6.h"

/* Start one zeroed. Times are cycles. */
struct aim_timing {
    uint64_t dispatched; /* when the dispatcher finished with the last command */
    uint64_t done;       /* when all commands so far will be */
    uint64_t gprs_ready; /* when the reads into GPRs will be */
    uint32_t function;   /* CFR 2, which chooses the row that AF opens */
    struct gddr6_channel channels[AIM_CHANNELS];
};

struct aim_cost {
    uint64_t started, done;
    uint64_t energy_fj;
};

/* Times a command that the host sends at cycle SENT. */
struct aim_cost pimsim_aim_time(struct aim_timing *timing, const struct pim_aim *aim,
                                const struct aim_command *command, uint64_t sent);

#endif
