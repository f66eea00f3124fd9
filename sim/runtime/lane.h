/* SPDX-License-Identifier: MIT */
/* What the expression in a description may use besides plain C. Each of these
   gives the bits that the matching x86 instruction gives, in any rounding or
   denormal mode. A first argument D only names the type of the result. */

#ifndef SIM_RUNTIME_LANE_H
#define SIM_RUNTIME_LANE_H

#include "sim/runtime/fma.h"
#include "sim/runtime/meaning.h"

#include <emmintrin.h>

#define LANE_FUNCTION static inline __attribute__((always_inline, unused))

/* C leaves a bad division undefined; the instruction itself raises SIGFPE. */
#define DEFINE_DIVISION(type, extend, divide)                                                      \
    LANE_FUNCTION type lane_divide_##type(type a, type b, bool wants_remainder)                    \
    {                                                                                              \
        type remainder;                                                                            \
        __asm__ volatile(extend "; " divide " %2" : "+a"(a), "=&d"(remainder) : "r"(b) : "cc");    \
        return wants_remainder ? remainder : a;                                                    \
    }

DEFINE_DIVISION(int32_t, "cltd", "idiv")
DEFINE_DIVISION(int64_t, "cqto", "idiv")
DEFINE_DIVISION(uint32_t, "xor %%edx, %%edx", "div")
DEFINE_DIVISION(uint64_t, "xor %%edx, %%edx", "div")

/* Where denormals count as zeros, x86's min and max return the zero. */
#define DEFINE_CHOICE(type, bits_type)                                                             \
    LANE_FUNCTION type lane_choose_##type(bool takes_a, type a, type b)                            \
    {                                                                                              \
        union {                                                                                    \
            type value;                                                                            \
            bits_type bits;                                                                        \
        } chosen = {takes_a ? a : b};                                                              \
        chosen.bits &= chosen.value == 0 ? ~((bits_type)-1 >> 1) : (bits_type)-1;                  \
        return chosen.value;                                                                       \
    }

DEFINE_CHOICE(float, uint32_t)
DEFINE_CHOICE(double, uint64_t)

/* A value that does not fit is never converted, which C would leave undefined. */
#define DEFINE_TRUNCATION(to, from, below, above, otherwise)                                       \
    LANE_FUNCTION to lane_truncate_##from##_##to(from a)                                           \
    {                                                                                              \
        const bool fits = (a > (below)) & (a < (above));                                           \
        const to whole = (to)(fits ? a : 0);                                                       \
        return fits ? whole : (otherwise);                                                         \
    }

#define DEFINE_TRUNCATIONS(from)                                                                   \
    DEFINE_TRUNCATION(int32_t, from, -0x1p31f, 0x1p31f, INT32_MIN)                                 \
    DEFINE_TRUNCATION(int64_t, from, -0x1p63f, 0x1p63f, INT64_MIN)                                 \
    DEFINE_TRUNCATION(uint32_t, from, -1.0f, 0x1p32f, UINT32_MAX)                                  \
    DEFINE_TRUNCATION(uint64_t, from, -1.0f, 0x1p64f, UINT64_MAX)

DEFINE_TRUNCATIONS(float)
DEFINE_TRUNCATIONS(double)

/* Compilers' own sequences assume rounding to nearest. Halving with a sticky low bit
   brings a value into the signed range and keeps the way that it rounds. The doubling
   is done on the exponent's bits: clang would add -0.0 to the lanes that need none. */
#define DEFINE_FROM_UNSIGNED(to, from, signed_type, fraction_bits)                                 \
    LANE_FUNCTION to lane_from_##from(from a)                                                      \
    {                                                                                              \
        const from is_large = a >> (8 * sizeof a - 1);                                             \
        union {                                                                                    \
            to value;                                                                              \
            from bits;                                                                             \
        } converted = {(to)(signed_type)(is_large ? a >> 1 | (a & 1) : a)};                        \
        converted.bits += is_large << (fraction_bits);                                             \
        return converted.value;                                                                    \
    }

DEFINE_FROM_UNSIGNED(float, uint32_t, int32_t, 23)
DEFINE_FROM_UNSIGNED(double, uint64_t, int64_t, 52)

// clang-format off
#define LANE_BY_FLOAT(a, for_float, for_double) _Generic((a), float: (for_float), double: (for_double))
#define LANE_BY_INTEGER(a, prefix)                                                                 \
    _Generic((a), int32_t: prefix##int32_t, int64_t: prefix##int64_t,                              \
                  uint32_t: prefix##uint32_t, uint64_t: prefix##uint64_t)
#define lane_from_unsigned(d, a)                                                                   \
    _Generic((d), float: lane_from_uint32_t, double: lane_from_uint64_t)(a)
#define lane_abs(a) _Generic((a), float: __builtin_fabsf((float)(a)), double: __builtin_fabs(a))
#define lane_sqrt(a) _Generic((a), float: __builtin_sqrtf((float)(a)), double: __builtin_sqrt(a))
// clang-format on

#define lane_quotient(a, b) LANE_BY_INTEGER(a, lane_divide_)(a, b, false)
#define lane_remainder(a, b) LANE_BY_INTEGER(a, lane_divide_)(a, b, true)
#define lane_min(a, b) LANE_BY_FLOAT(a, lane_choose_float, lane_choose_double)((a) < (b), a, b)
#define lane_max(a, b) LANE_BY_FLOAT(a, lane_choose_float, lane_choose_double)((a) > (b), a, b)
#define lane_truncate(d, a)                                                                        \
    LANE_BY_FLOAT(a, LANE_BY_INTEGER(d, lane_truncate_float_),                                     \
                  LANE_BY_INTEGER(d, lane_truncate_double_))                                       \
    (a)
#define lane_round(d, a)                                                                           \
    LANE_BY_FLOAT(a, _mm_cvtss_si32(_mm_set_ss((float)(a))), _mm_cvtsd_si64(_mm_set_sd(a)))

#ifdef __FMA__
#define LANE_HAS_FMA 1
#else
#define LANE_HAS_FMA 0
#endif

#define lane_fma(a, b, c)                                                                          \
    __builtin_choose_expr(LANE_HAS_FMA,                                                            \
                          LANE_BY_FLOAT(a, __builtin_fmaf((float)(a), (float)(b), (float)(c)),     \
                                        __builtin_fma(a, b, c)),                                   \
                          LANE_BY_FLOAT(a, pimsim_fmaf, pimsim_fma)(a, b, c))

#endif
