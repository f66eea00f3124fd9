/* SPDX-License-Identifier: MIT */
/* The slow way through a word, for --check and for a debugger. */

#ifndef SIM_LAUNCH_WATCH_H
#define SIM_LAUNCH_WATCH_H

#include "sim/launch/job.h"

/* In place of pimsim_step. */
void pimsim_step_watched(struct job_lane *lane, struct word_step *step);

/* For a lane whose processor has just been started. */
void pimsim_start_watching(const struct job_lane *lane);

#endif
