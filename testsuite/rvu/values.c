/* What goes into a lane: the values where arithmetic changes its behaviour, and
   random ones that crowd around such places. Each edge is used with both signs. */

#include "state.h"

#include <float.h>
#include <math.h>

#define COUNT(array) ((unsigned)(sizeof(array) / sizeof *(array)))

// clang-format off
static const uint64_t integer_edges[] = {
    0, 1, 2, 3, 7,
    31, 32, 33, 63, 64, 65, 256,                            /* shift counts */
    0x1000001, 0x1000003, 0x20000000000001,                 /* ties in a conversion */
    0x1000001000000001, 0x8000008000000001,                 /* wrong if rounded twice */
    0x8000000000000401,
    0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, 0x100000001,
    INT64_MAX, 0x8000000000000000, 0x5555555555555555,
};

static const float float_edges[] = {
    0, FLT_TRUE_MIN, FLT_MIN - FLT_TRUE_MIN, FLT_MIN, 0x1p-75F, FLT_EPSILON / 2,
    0.5F, 1 - FLT_EPSILON / 2, 1, 1 + FLT_EPSILON, 1.5F, 2.5F, 0x1p23F - 0.5F,
    0x1.fffffep30F, 0x1p31F, 0x1.fffffep31F, 0x1p32F, 0x1.fffffep62F, 0x1p63F,
    FLT_MAX, INFINITY, NAN, __builtin_nansf("1"),
};

static const double double_edges[] = {
    0, DBL_TRUE_MIN, DBL_MIN - DBL_TRUE_MIN, DBL_MIN, DBL_EPSILON / 2,
    0x1p-150, 0x1.ffffffp-127, 0x1.ffffffp127,              /* ties at a float's limits */
    0.5, 1 - DBL_EPSILON / 2, 1, 1 + DBL_EPSILON, 1.5, 2.5, 0x1p52 - 0.5,
    0x1p31 - 0.5, 0x1p31, 0x1p31 + 1, 0x1p63 - 1024, 0x1p63, 0x1p64 - 2048, 0x1p64,
    DBL_MAX, INFINITY, NAN, __builtin_nans("1"),
};
// clang-format on

unsigned edge_count(enum sources sources, unsigned bits)
{
    if (sources != FLOATS)
        return 2 * COUNT(integer_edges);
    return 2 * (bits == 32 ? COUNT(float_edges) : COUNT(double_edges));
}

uint64_t edge_value(enum sources sources, unsigned bits, unsigned number)
{
    unsigned edge = number / 2;
    bool negative = number % 2;
    if (sources != FLOATS)
        return negative ? -integer_edges[edge] : integer_edges[edge];
    const void *value = bits == 32 ? (const void *)&float_edges[edge] : &double_edges[edge];
    return read_lane(value, bits / 8) | (negative ? sign_bit(bits) : 0);
}

static uint64_t random_integer(unsigned bits, uint64_t *seed)
{
    uint64_t magnitude = low_bits(random_bits(seed), bits);
    magnitude >>= random_below(seed, bits);
    return random_below(seed, 2) ? magnitude : -magnitude;
}

/* Short fractions give ties, and near exponents give cancellation. */
static uint64_t random_float(unsigned bits, uint64_t *seed)
{
    unsigned fraction_bits = bits == 32 ? FLT_MANT_DIG - 1 : DBL_MANT_DIG - 1;
    unsigned bias = bits == 32 ? FLT_MAX_EXP - 1 : DBL_MAX_EXP - 1;
    const struct {
        unsigned first, count;
    } ranges[] = {
        {bias - 2, 4},       {bias - 2, 68},    {0, 4},
        {bias / 2 - 30, 40}, {0, 2 * bias + 1}, {2 * bias - 2, 3},
    };
    unsigned range = random_below(seed, COUNT(ranges));
    uint64_t exponent = ranges[range].first + random_below(seed, ranges[range].count);
    uint64_t value = random_bits(seed);
    if (random_below(seed, 2))
        value &= UINT64_MAX << random_below(seed, fraction_bits);
    return (value & sign_bit(bits)) | exponent << fraction_bits | low_bits(value, fraction_bits);
}

static uint64_t wild_value(enum sources sources, unsigned bits, uint64_t *seed)
{
    if (random_below(seed, 3) == 0)
        return edge_value(sources, bits, random_below(seed, edge_count(sources, bits)));
    return sources == FLOATS ? random_float(bits, seed) : random_integer(bits, seed);
}

/* An odd integer, or a float whose magnitude is within a sixteenth of 1. */
static uint64_t tame_value(enum sources sources, unsigned bits, uint64_t *seed)
{
    uint64_t noise = random_bits(seed);
    if (sources != FLOATS)
        return noise | 1;
    double wide = (noise & 1 ? -1 : 1) * (1 + (double)(int64_t)noise * 0x1p-67);
    float narrow = (float)wide;
    return read_lane(bits == 32 ? (const void *)&narrow : &wide, bits / 8);
}

void random_values(uint64_t *values, unsigned count, enum sources sources, unsigned bits,
                   enum flavour flavour, uint64_t *seed)
{
    /* The first four integer edges are 0, 0, 1 and all ones. */
    uint64_t background = edge_value(sources, bits, random_below(seed, 4));
    for (unsigned i = 0; i < count; i++) {
        if (flavour == TAME)
            values[i] = tame_value(sources, bits, seed);
        else if (flavour == WILD || random_below(seed, count) < 2)
            values[i] = wild_value(sources, bits, seed);
        else
            values[i] = background;
    }
}
