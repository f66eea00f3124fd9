/* SPDX-License-Identifier: MIT */
/* What the simulator settles once for a process. */

#ifndef SIM_RUNTIME_SESSION_H
#define SIM_RUNTIME_SESSION_H

#include "sim/channel.h"
#include "sim/runtime/meaning.h"

extern struct channel *pimsim_channel; /* NULL without pim-sim */
extern const struct isa_meanings *pimsim_meanings;

/* Runs as a constructor, or earlier if another constructor has PIM code. */
void pimsim_start(void);

#endif
