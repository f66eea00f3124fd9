/* --replay: drives the vaults alone from a trace of requests, or a device from a trace of
   its instructions. */

#ifndef SIM_REPLAY_H
#define SIM_REPLAY_H

#include "sim/report.h"

/* OUTSTANDING is 0 for no limit. */
bool replay(struct run *run, const char *path, uint32_t request_bytes, uint32_t outstanding,
            struct report *report);

/* replay-instructions.c: is there a replayer for one of TARGET's instruction sets? */
bool replays_instructions(const struct target *target);
bool replay_instructions(struct run *run, const char *path, struct report *report);

#endif
