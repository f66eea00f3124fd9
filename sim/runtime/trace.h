/* SPDX-License-Identifier: MIT */
/* The program's end of --trace. */

#ifndef SIM_RUNTIME_TRACE_H
#define SIM_RUNTIME_TRACE_H

#include "sim/runtime/meaning.h"

struct channel_site;
struct timed_lane;

void pimsim_trace(const struct execution *execution);

/* A kernel's word, whose requests LANE holds. */
void pimsim_trace_word(const struct channel_site *entry, const struct timed_lane *lane);

#endif
