/* SPDX-License-Identifier: MIT */
/* Events for --memory-trace and --timeline. */

#ifndef SIM_RUNTIME_LOG_H
#define SIM_RUNTIME_LOG_H

#include "sim/channel.h"

/* Call it for requests only if the channel logs_requests, and for the other kinds only if
   it logs_sites. It waits while pim-sim is behind. */
void pimsim_log(struct channel_event event);

/* Sleeps for a moment. False if pim-sim has gone: a child of the program may outlive it. */
bool pimsim_wait_for_reader(void);

#endif
