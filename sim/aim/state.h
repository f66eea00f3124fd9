/* SPDX-License-Identifier: MIT */
/* What the device holds, and what each command does to it. A process has one device. Like
   memory, it is shared by the threads and lasts across calls. */

#ifndef SIM_AIM_STATE_H
#define SIM_AIM_STATE_H

#include "sim/aim/command.h"

/* The caller sets the floating-point modes to their defaults. */
void pimsim_aim_apply(const struct aim_command *command);

#endif
