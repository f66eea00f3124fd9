/* SPDX-License-Identifier: MIT */
/* Where arrays start. Consecutive blocks lie in consecutive vaults, and each sweep of
   the vaults lies in the next bank. Arrays that start in vault 0 keep equal indices in
   one vault, where a VPU combines them without the crossbar; arrays that start in
   different banks never wait for each other's rows. So each takes the next turn. */

#ifndef SIM_PLACE_TURNS_H
#define SIM_PLACE_TURNS_H

#include <stdint.h>

enum {
    /* A smaller array has too few sweeps to repay its padding. */
    LEAST_PLACED_BYTES = 128 << 10,

    /* Odd, so that every bank has a turn. With 1, a store meets the bank of the loads
       that run ahead of it. */
    STEPS_PER_TURN = 3,

    /* The C library frees a mapped block only at certain offsets in its page. */
    LEAST_STEP_BYTES = 4096,

    /* Up to here, a heap address and the model's agree: see sim/runtime/layout.c. */
    MOST_PERIOD_BYTES = 2 << 20
};

/* Powers of two. Vault 0 recurs at each step, and its bank at each period. */
struct turns {
    uint64_t step, period;
    uint64_t least_bytes; /* of an array that is placed; at least a period */
};

static inline uint64_t turns_clamp(uint64_t bytes, uint64_t least)
{
    return bytes < least ? least : bytes > MOST_PERIOD_BYTES ? MOST_PERIOD_BYTES : bytes;
}

static inline struct turns turns_for(uint64_t block_bytes, uint64_t vaults, uint64_t banks)
{
    const uint64_t step = turns_clamp(block_bytes * vaults, LEAST_STEP_BYTES),
                   period = turns_clamp(block_bytes * vaults * banks, step);
    return (struct turns){step, period, turns_clamp(period, LEAST_PLACED_BYTES)};
}

/* Where in a period the array starts that has this TURN. */
static inline uint64_t turn_offset(const struct turns *turns, uint64_t turn)
{
    return turn * STEPS_PER_TURN * turns->step & (turns->period - 1);
}

#endif
