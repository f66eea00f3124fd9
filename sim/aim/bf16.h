/* SPDX-License-Identifier: MIT */
/* A BF16 value is the upper half of a float. A unit is 16 of them. */

#ifndef SIM_AIM_BF16_H
#define SIM_AIM_BF16_H

#include "sim/aim/command.h"

#include <string.h>

typedef uint16_t bf16;

struct aim_unit {
    bf16 lanes[AIM_LANES];
};

static inline float from_bf16(bf16 value)
{
    const uint32_t bits = (uint32_t)value << 16;
    float result;
    memcpy(&result, &bits, sizeof result);
    return result;
}

/* Rounds to nearest, and a tie to even. Every NaN becomes the same one. */
static inline bf16 to_bf16(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    if ((bits & 0x7fffffff) > 0x7f800000)
        return 0x7fc0;
    return (bf16)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

#endif
