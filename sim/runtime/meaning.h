/* SPDX-License-Identifier: MIT */
/* How the simulator calls an instruction's meaning, whether pim-isagen generated
   it from an expression or a run= function gives it.

   A meaning computes the first LANES lanes. The simulator has already applied the
   count operand, and afterwards zeroes the rest of the result. */

#ifndef SIM_RUNTIME_MEANING_H
#define SIM_RUNTIME_MEANING_H

#include "sim/model/access.h"

#include <pim/table.h>

enum { MAX_VECTOR_BYTES = 8192, MAX_LANES = MAX_VECTOR_BYTES / 4 };

/* One execution of one instruction. */
struct execution {
    /* In the format's order: the bytes of a register or of a 64-bit integer, or
       the address that a memory operand gives. NULL where one is left out. */
    void *operands[PIM_MAX_OPERANDS];
    size_t lanes;
    bool is_taken; /* set by a launched branch */

    const struct site *site;
    struct context *context;
    volatile uintptr_t touching; /* the latest access, for a fault's message */
    struct access *accesses;     /* NULL if nothing is counted */
    size_t access_count;
};

typedef void meaning(struct execution *execution);

/* Defines the function that run=NAME means. */
#define MEANING(name)                                                                              \
    meaning pimsim_##name;                                                                         \
    void pimsim_##name(struct execution *execution)

/* A meaning calls this before it touches memory, at most once for each lane. It
   either reads or writes, not both. */
static inline void execution_touch(struct execution *execution, const void *address, size_t bytes,
                                   size_t register_offset, bool writes)
{
    execution->touching = (uintptr_t)address;
    __asm__ volatile("" ::: "memory");
    if (execution->accesses)
        execution->accesses[execution->access_count++] = (struct access){
            (uintptr_t)address, 0, (uint32_t)bytes, (uint32_t)register_offset, writes};
}

/* One ISA's meanings, by opcode and lane type. */
struct isa_meanings {
    uint32_t tag;
    meaning *const (*opcodes)[PIM_MAX_LANE_TYPES];
    const struct isa_meanings *next;
};

/* What is compiled once for each kind of host. */
struct simd {
    const struct isa_meanings *isas;
    /* Copies between a register and MEMORY, which is one of TO and FROM. */
    void (*stream)(uint8_t *to, const uint8_t *from, size_t bytes, const uint8_t *memory);
};

extern const struct simd pimsim_simd_avx512, pimsim_simd_avx2, pimsim_simd_sse2;
extern struct simd pimsim_simd;

/* Sets pimsim_simd to the best that this host can run, or to what PIM_SIM_SIMD names. */
void pimsim_choose_simd(void);

#endif
