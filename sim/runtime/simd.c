/* SPDX-License-Identifier: MIT */
/* Chooses among the builds of the lane loops. All give the same bits. */

#include "config.h"

#include "sim/runtime/failure.h"
#include "sim/runtime/meaning.h"

#include <stdlib.h>
#include <string.h>

#define SIMD_VARIABLE "PIM_SIM_SIMD"

const struct isa_meanings *pimsim_choose_meanings(void)
{
    __builtin_cpu_init();
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    const bool has_avx512 =
        has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
    const struct {
        const char *name;
        bool is_supported;
        const struct isa_meanings *meanings;
    } builds[] = {{"avx512", has_avx512, pimsim_meanings_avx512},
                  {"avx2", has_avx2, pimsim_meanings_avx2},
                  {"sse2", true, pimsim_meanings_sse2}};

    const char *wanted = getenv(SIMD_VARIABLE);
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        if (wanted && *wanted ? strcmp(wanted, builds[i].name) != 0 : !builds[i].is_supported)
            continue;
        if (!builds[i].is_supported)
            pimsim_refuse(NULL, SIMD_VARIABLE " is '%s', which this processor lacks", wanted);
        return builds[i].meanings;
    }
    pimsim_refuse(NULL, SIMD_VARIABLE " is '%s', not avx512, avx2 or sse2", wanted);
}
