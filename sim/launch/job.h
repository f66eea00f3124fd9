/* SPDX-License-Identifier: MIT */
/* Jobs and their lanes. All of this is guarded by timing_lock, with or without pim-sim. */

#ifndef SIM_LAUNCH_JOB_H
#define SIM_LAUNCH_JOB_H

#include "sim/launch/observer.h"

struct job {
    struct job_view view; /* first; its number is 0 once it has been collected */
    struct program *program;
    uint32_t mxcsr;
    uint32_t running; /* lanes that have yet to halt */
    uint64_t limit, words_left;
    const char *limit_advice;
    bool is_awaited, has_failed;
    struct pim_error failure;
};

struct job_lane {
    struct lane_view view; /* first; its job is NULL while it is free */
    struct processor *processor;
    bool has_halted; /* though the observer may be midway */
};

extern struct job_lane pimsim_job_lanes[MAX_DEVICE_LANES]; /* by number */

static inline struct job *job_of(const struct job_lane *lane)
{
    return (struct job *)lane->view.job;
}

/* pim-sim's machine, or the default one. */
const struct pim_machine *pimsim_lane_machine(void);

/* schedule.c. Lets a lane run, once its clock is set. */
void pimsim_schedule_lane(struct job_lane *lane);
void pimsim_unschedule_all(void);

/* Runs all jobs' lanes, up to UNTIL_PS, for a few milliseconds at most. Stops sooner if JOB ends,
   unless that is NULL. */
void pimsim_run_slice(const struct job *job, uint64_t until_ps);

#endif
