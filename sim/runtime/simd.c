/* SPDX-License-Identifier: MIT */
/* Chooses among the builds of the lane loops. All give the same bits. */

#include "config.h"

#include "sim/runtime/failure.h"
#include "sim/runtime/meaning.h"

#include <stdlib.h>
#include <string.h>

#define SIMD_VARIABLE "PIM_SIM_SIMD"

struct simd pimsim_simd;

void pimsim_choose_simd(void)
{
    __builtin_cpu_init();
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    const bool has_avx512 =
        has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
    const struct {
        const char *name;
        bool is_supported;
        const struct simd *simd;
    } builds[] = {{"avx512", has_avx512, &pimsim_simd_avx512},
                  {"avx2", has_avx2, &pimsim_simd_avx2},
                  {"sse2", true, &pimsim_simd_sse2}};

    const char *wanted = getenv(SIMD_VARIABLE);
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        if (wanted && *wanted ? strcmp(wanted, builds[i].name) != 0 : !builds[i].is_supported)
            continue;
        if (!builds[i].is_supported)
            pimsim_refuse(NULL, SIMD_VARIABLE " is '%s', which this processor lacks", wanted);
        pimsim_simd = *builds[i].simd;
        return;
    }
    pimsim_refuse(NULL, SIMD_VARIABLE " is '%s', not avx512, avx2 or sse2", wanted);
}
