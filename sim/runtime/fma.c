/* SPDX-License-Identifier: MIT */
/* A fused multiply-add in integers. The exact product has at most 106 bits, so it
   and the addend are lined up in 128; what falls off the end survives as a sticky
   low bit, which is all that rounding needs of it. */

#include "sim/runtime/fma.h"

#include <stdbool.h>
#include <stdint.h>
#include <xmmintrin.h>

__extension__ typedef unsigned __int128 wide;

enum { TOP_BIT = 125 }; /* where terms are lined up, leaving room for a carry */

struct format {
    int fraction_bits, exponent_bits;
};

/* digits * 2^exponent */
struct number {
    bool is_negative;
    int exponent;
    wide digits;
};

/* The exponent of the low bit of a denormal. */
static int least_exponent(struct format format)
{
    return 2 - (1 << (format.exponent_bits - 1)) - format.fraction_bits;
}

static int top_bit(wide digits)
{
    const uint64_t high = (uint64_t)(digits >> 64);
    return high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((uint64_t)digits);
}

static struct number unpack(uint64_t bits, struct format format)
{
    const uint64_t one = UINT64_C(1) << format.fraction_bits;
    const int biased = (int)(bits >> format.fraction_bits) & ((1 << format.exponent_bits) - 1);
    return (struct number){bits >> (format.fraction_bits + format.exponent_bits),
                           least_exponent(format) + (biased ? biased - 1 : 0),
                           (bits & (one - 1)) | (biased ? one : 0)};
}

static struct number line_up(struct number number)
{
    const int shift = TOP_BIT - top_bit(number.digits);
    return (struct number){number.is_negative, number.exponent - shift, number.digits << shift};
}

static wide shift_sticky(wide digits, int shift)
{
    if (shift <= 0)
        return digits << -shift;
    return shift > 127 ? digits != 0 : digits >> shift | (digits << (128 - shift) != 0);
}

static struct number add(struct number a, struct number b)
{
    if (a.exponent < b.exponent || (a.exponent == b.exponent && a.digits < b.digits))
        return add(b, a);
    const wide lesser = shift_sticky(b.digits, a.exponent - b.exponent);
    a.digits = a.is_negative == b.is_negative ? a.digits + lesser : a.digits - lesser;
    return a;
}

static bool rounds_outwards(bool is_negative)
{
    return _MM_GET_ROUNDING_MODE() == (is_negative ? _MM_ROUND_DOWN : _MM_ROUND_UP);
}

/* NUMBER as a whole multiple of 2^EXPONENT. */
static uint64_t round_at(struct number number, int exponent)
{
    const uint64_t quarters = (uint64_t)shift_sticky(number.digits, exponent - number.exponent - 2);
    if (_MM_GET_ROUNDING_MODE() == _MM_ROUND_NEAREST)
        return (quarters + 1 + (quarters >> 2 & 1)) >> 2;
    return (quarters + (rounds_outwards(number.is_negative) ? 3 : 0)) >> 2;
}

static uint64_t magnitude(struct number number, struct format format)
{
    const int least = least_exponent(format);
    const int exponent = number.exponent + top_bit(number.digits) - format.fraction_bits;
    const uint64_t digits = round_at(number, exponent);
    if (exponent < least) {
        /* x86 calls a result tiny if it still is after rounding to full precision. */
        const bool is_tiny = exponent + (int)(digits >> (format.fraction_bits + 1)) < least;
        return is_tiny && _MM_GET_FLUSH_ZERO_MODE() ? 0 : round_at(number, least);
    }

    /* The leading digit, and any carry out of it, add to the exponent field. */
    const uint64_t infinity = ((UINT64_C(1) << format.exponent_bits) - 1) << format.fraction_bits;
    const wide bits = ((wide)(exponent - least) << format.fraction_bits) + digits;
    if (bits < infinity)
        return (uint64_t)bits;
    const bool reaches_infinity =
        _MM_GET_ROUNDING_MODE() == _MM_ROUND_NEAREST || rounds_outwards(number.is_negative);
    return reaches_infinity ? infinity : infinity - 1;
}

/* All three are finite, and none is zero. */
static uint64_t fuse(uint64_t a_bits, uint64_t b_bits, uint64_t c_bits, struct format format)
{
    const struct number a = unpack(a_bits, format), b = unpack(b_bits, format);
    const struct number product = {a.is_negative != b.is_negative, a.exponent + b.exponent,
                                   a.digits * b.digits};
    const struct number sum = add(line_up(product), line_up(unpack(c_bits, format)));
    const uint64_t sign = UINT64_C(1) << (format.fraction_bits + format.exponent_bits);
    if (sum.digits == 0)
        return _MM_GET_ROUNDING_MODE() == _MM_ROUND_DOWN ? sign : 0;
    return (sum.is_negative ? sign : 0) | magnitude(sum, format);
}

/* The special cases need one rounding at most, so the host's own arithmetic does
   them. Its comparisons also know whether denormals count as zeros. */
#define DEFINE_FMA(name, type, bits_type, ...)                                                     \
    type name(type a, type b, type c)                                                              \
    {                                                                                              \
        if (a == 0 || b == 0 || !__builtin_isfinite(a) || !__builtin_isfinite(b))                  \
            return a * b + c;                                                                      \
        if (!__builtin_isfinite(c))                                                                \
            return c + c;                                                                          \
        if (c == 0)                                                                                \
            return a * b;                                                                          \
        union {                                                                                    \
            type value;                                                                            \
            bits_type bits;                                                                        \
        } x = {a}, y = {b}, z = {c};                                                               \
        x.bits = (bits_type)fuse(x.bits, y.bits, z.bits, (struct format){__VA_ARGS__});            \
        return x.value;                                                                            \
    }

DEFINE_FMA(pimsim_fmaf, float, uint32_t, 23, 8)
DEFINE_FMA(pimsim_fma, double, uint64_t, 52, 11)
