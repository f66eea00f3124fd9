/* SPDX-License-Identifier: MIT */
/* libm is not used: it sets errno, programs need not link it, and its last bits vary. */

#include "config.h"

#include "sim/aim/activation.h"

#include <float.h>
#include <math.h>

#define TABLE_REACH 8.0
#define LEAKY_SLOPE 0.01

/* e^X - 1 for X >= 0: a short series on X / 2^16, then (1 + y)^2 - 1 for each halving. */
static double exp_minus_one(double x)
{
    enum { HALVINGS = 16, TERMS = 6, ENOUGH = 400 };
    const double small = (x < ENOUGH ? x : ENOUGH) / (1 << HALVINGS);
    double y = 0;
    for (int term = TERMS; term > 0; term--)
        y = small / term * (1 + y);
    for (int i = 0; i < HALVINGS; i++)
        y *= y + 2;
    return y;
}

static double sigmoid(double x)
{
    const double y = exp_minus_one(__builtin_fabs(x));
    return (x < 0 ? 1 : y + 1) / (y + 2);
}

static double hyperbolic_tangent(double x)
{
    const double y = exp_minus_one(2 * __builtin_fabs(x));
    return __builtin_copysign(y / (y + 2), x);
}

/* X times the sigmoid of GATE, which tends to 0 as both go to minus infinity. */
static double gated(double x, double gate)
{
    return (x < -FLT_MAX ? -FLT_MAX : x) * sigmoid(gate);
}

/* The form with tanh, from Hendrycks and Gimpel (2016); the first factor is sqrt(8 / pi). */
static double gelu(double x)
{
    return gated(x, 1.5957691216057308 * (x + 0.044715 * x * x * x));
}

/* It counts outwards from the point at 0, so that a tiny X is not lost in a sum. */
static double interpolate(const struct aim_table *table, double x)
{
    if (table->count == 0)
        return 0;
    const long half = (long)table->count / 2;
    const bf16 *middle = table->points + half;
    const double place = x * (double)half / TABLE_REACH;
    if (place <= (double)-half || place >= (double)(half - 1))
        return from_bf16(middle[place < 0 ? -half : half - 1]);
    const long index = (long)place;
    const double inner = from_bf16(middle[index]);
    const double outer = from_bf16(middle[place < 0 ? index - 1 : index + 1]);
    return inner + (outer - inner) * __builtin_fabs(place - (double)index);
}

static double evaluate(enum aim_function function, const struct aim_table *table, double x)
{
    switch (function) {
    case AIM_SIGMOID:
        return sigmoid(x);
    case AIM_TANH:
        return hyperbolic_tangent(x);
    case AIM_GELU:
        return gelu(x);
    case AIM_RELU:
        return x > 0 ? x : 0;
    case AIM_LEAKY_RELU:
        return x > 0 ? x : LEAKY_SLOPE * x;
    case AIM_SILU:
        return gated(x, x);
    case AIM_TABLE:
        return interpolate(table, x);
    case AIM_IDENTITY:
        break;
    }
    return x;
}

bf16 pimsim_aim_activate(enum aim_function function, const struct aim_table *table, bf16 input)
{
    const float x = from_bf16(input);
    return to_bf16(isnan(x) ? x : (float)evaluate(function, table, x));
}
