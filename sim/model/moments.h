/* SPDX-License-Identifier: MIT */
/* Every model works by taking the later or the earlier of two moments. */

#ifndef SIM_MODEL_MOMENTS_H
#define SIM_MODEL_MOMENTS_H

#include <stdint.h>

enum { PS_PER_NS = 1000 };

static inline uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

#endif
