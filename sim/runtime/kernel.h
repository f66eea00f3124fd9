/* SPDX-License-Identifier: MIT */
/* Counts and times launched kernels. All but the first need the timing's lock. */

#ifndef SIM_RUNTIME_KERNEL_H
#define SIM_RUNTIME_KERNEL_H

#include "sim/launch/observer.h"

/* Follows the set-up of the other models. */
void pimsim_watch_kernels(void);

/* A region begins, and the jobs under way count from now on. */
void pimsim_start_counting_kernels(void);

/* The host waits for every job, as at the end of a region or of the program. */
void pimsim_finish_kernels(void);

/* In the child of a fork, which has no jobs. */
void pimsim_forget_kernels(void);

static inline bool lanes_are_running(void)
{
    return pimsim_earliest_lane_ps != UINT64_MAX;
}

/* Call it as the host's clock reaches NOW, so that its requests and the lanes' meet in order. */
static inline void keep_lanes_abreast(uint64_t now)
{
    if (__builtin_expect(pimsim_earliest_lane_ps < now, 0))
        pimsim_run_lanes(now);
}

#endif
