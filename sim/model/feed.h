/* SPDX-License-Identifier: MIT */
/* Feeds a list of requests straight to the vaults, as a DRAM simulator's trace driver
   does: in order, each as soon as its time has come and its vault's queue has room. */

#ifndef SIM_MODEL_FEED_H
#define SIM_MODEL_FEED_H

#include "sim/model/cube.h"

enum { FEED_MAX_OUTSTANDING = 1 << 16 };

/* Set the first two members, and zero the rest. */
struct feed {
    struct cube *cube;
    uint32_t outstanding; /* the most requests that may be unfinished; 0 for no limit */

    uint32_t count;
    uint64_t now;
    uint64_t finishes[FEED_MAX_OUTSTANDING]; /* a heap */
};

/* A request that crosses blocks becomes one for each. pimsim_cube_drain gives the total time. */
void pimsim_feed(struct feed *feed, uint64_t address, uint32_t bytes, bool writes,
                 uint64_t earliest);

#endif
