/* SPDX-License-Identifier: MIT */
/* The generated lane loops. This file is compiled once for each kind of host, and
   the compiler's target decides which list it defines. */

#include "sim/runtime/lane.h"

/* An expression in a description converts to its result's type as C's assignment does. */
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* not every loop can be vectorised */
#endif

#define LAST_ISA NULL
#include "sim/lanes.inc"

#if defined __AVX512F__
const struct isa_meanings *const pimsim_meanings_avx512 = LAST_ISA;
#elif defined __AVX2__
const struct isa_meanings *const pimsim_meanings_avx2 = LAST_ISA;
#else
const struct isa_meanings *const pimsim_meanings_sse2 = LAST_ISA;
#endif
