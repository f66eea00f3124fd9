/* SPDX-License-Identifier: MIT */
/* What a program carries for a user's description: its table and its compiled
   meanings. pim-ld adds them, with a note that leads to them (doc/elf.md). */

#ifndef SIM_RUNTIME_CARRIED_H
#define SIM_RUNTIME_CARRIED_H

#include "sim/runtime/meaning.h"

/* Raise the version if a table or struct execution changes in a way that the sizes miss.
   After any change to this list, carried.c must read the layout of the last release too. */
#define CARRIED_LAYOUT                                                                             \
    {                                                                                              \
        1, sizeof(struct pim_isa), sizeof(struct pim_opcode), sizeof(struct pim_format),           \
            sizeof(struct pim_operand), sizeof(struct pim_operand_type),                           \
            offsetof(struct execution, lanes)                                                      \
    }

/* What the meanings need of libpimsim, which fills it in. */
struct carried_imports {
    float (*fmaf)(float, float, float);
    double (*fma)(double, double, double);
};

struct carried_isa {
    uint32_t layout[7];
    const struct pim_isa *isa;
    /* By opcode and lane type; NULL for a run= function, which is libpimsim's. */
    meaning *const (*sse2)[PIM_MAX_LANE_TYPES], *const (*avx2)[PIM_MAX_LANE_TYPES];
    struct carried_imports *imports;
};

#endif
