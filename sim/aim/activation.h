/* SPDX-License-Identifier: MIT */
/* The activation functions. The device's own tables are not public, so each function is
   computed in double precision and then rounded. */

#ifndef SIM_AIM_ACTIVATION_H
#define SIM_AIM_ACTIVATION_H

#include "sim/aim/bf16.h"

/* The settings of CFR 2. */
enum aim_function {
    AIM_SIGMOID,
    AIM_TANH,
    AIM_GELU,
    AIM_RELU,
    AIM_LEAKY_RELU,
    AIM_SILU,
    AIM_IDENTITY,
    AIM_TABLE
};

/* Evenly spaced points, of which the first is at -8 and one past the last would be at 8. */
struct aim_table {
    size_t count; /* with none, the function is 0 */
    bf16 points[AIM_ROW_UNITS * AIM_LANES];
};

bf16 pimsim_aim_activate(enum aim_function function, const struct aim_table *table, bf16 input);

#endif
