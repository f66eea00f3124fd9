/* SPDX-License-Identifier: MIT */
/* What the simulator settles once for a process. */

#ifndef SIM_RUNTIME_SESSION_H
#define SIM_RUNTIME_SESSION_H

#include "sim/channel.h"

extern struct channel *pimsim_channel; /* NULL without pim-sim */

/* Runs as a constructor, or earlier if another constructor has PIM code. */
void pimsim_start(void);

/* Tells the channel of one more. */
void pimsim_count_process(void);

#endif
