/* SPDX-License-Identifier: MIT */
/* The generated lane loops. This file is compiled once for each kind of host, and
   the compiler's target decides which struct simd it defines. */

#include "sim/runtime/lane.h"

#include <string.h>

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
#define SIMD pimsim_simd_avx512
#define HOST_VECTOR_BYTES 64
#elif defined __AVX2__
#define SIMD pimsim_simd_avx2
#define HOST_VECTOR_BYTES 32
#else
#define SIMD pimsim_simd_sse2
#define HOST_VECTOR_BYTES 16
#endif

typedef uint8_t host_vector __attribute__((vector_size(HOST_VECTOR_BYTES), aligned(1)));

enum { LINE_BYTES = 64, LEAST_LOOKAHEAD_BYTES = 1024 };

/* A native loop has many cache misses in flight. The simulator's own work fills the
   processor's window between accesses, so it must ask for the coming lines itself. */
static void stream(uint8_t *to, const uint8_t *from, size_t bytes, const uint8_t *memory)
{
    const uintptr_t ahead =
        (uintptr_t)memory + (bytes > LEAST_LOOKAHEAD_BYTES ? bytes : LEAST_LOOKAHEAD_BYTES);
    size_t done = 0;
    for (; done + LINE_BYTES <= bytes; done += LINE_BYTES) {
        __builtin_prefetch((const void *)(ahead + done));
#pragma GCC unroll 4
        for (size_t i = 0; i < LINE_BYTES; i += sizeof(host_vector))
            *(host_vector *)(to + done + i) = *(const host_vector *)(from + done + i);
    }
    if (done < bytes)
        memcpy(to + done, from + done, bytes - done);
}

const struct simd SIMD = {LAST_ISA, stream};
