/* SPDX-License-Identifier: MIT */
/* What lanes did. Every member is a sum, so figures add up over launches and lanes. */

#ifndef SIM_MODEL_LANE_FIGURES_H
#define SIM_MODEL_LANE_FIGURES_H

#include <pim/machine.h>

enum { CUBE_MAX_LANES = 64 };

/* Each picosecond from a lane's start to its end is spent in one of these. */
enum lane_state {
    LANE_FETCHING,    /* its instruction buffer is being loaded */
    LANE_RUNNING,     /* it issues an element in each cycle */
    LANE_INTERLOCKED, /* an element that it needs has not arrived */
    LANE_QUEUED,      /* its load-store queue is full */
    LANE_DRAINING,    /* it waits for all its accesses, at a fence or at its end */
    LANE_STATES
};

struct lane_figures {
    uint64_t launches, words, operations, flops;
    uint64_t local_bytes, remote_bytes; /* in its own quadrant, and in another */
    uint64_t requests, loads;           /* the latter are requests too */
    uint64_t load_ps;                   /* from leaving the lane to arriving there */
    uint64_t state_ps[LANE_STATES];
};

static inline uint64_t lane_time(const struct lane_figures *figures)
{
    uint64_t time = 0;
    for (int i = 0; i < LANE_STATES; i++)
        time += figures->state_ps[i];
    return time;
}

static inline uint64_t lane_cycle_ps(const struct pim_machine *machine)
{
    return (1000000 + machine->lane.clock_mhz / 2) / machine->lane.clock_mhz;
}

#endif
