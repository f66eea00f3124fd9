/* SPDX-License-Identifier: MIT */
/* The models of one process. Its threads take turns at them, as if on one core.

   They run outside --region too, so that a call finds the caches as the program left
   them, but nothing of that reaches the channel. */

#ifndef SIM_RUNTIME_TIMING_H
#define SIM_RUNTIME_TIMING_H

#include "sim/model/core.h"
#include "sim/model/vpu.h"

struct timing {
    struct cube *cube; /* all three are NULL under --functional */
    struct vpus *vpus;
    struct core *core; /* idle, with empty caches, if the program has no probes */
    bool is_counted;   /* what the models do now belongs in the channel */
};

extern struct timing pimsim_timing;

void pimsim_start_timing(void);

/* These bracket every use of the models. Signals wait meanwhile. */
void pimsim_lock_timing(void);
void pimsim_unlock_timing(void);

#endif
