/* --replay: drives the vaults alone from a trace of requests. */

#ifndef SIM_REPLAY_H
#define SIM_REPLAY_H

#include "sim/report.h"

/* OUTSTANDING is 0 for no limit. */
bool replay(struct run *run, const char *path, uint32_t request_bytes, uint32_t outstanding,
            struct report *report);

#endif
