/* SPDX-License-Identifier: MIT */
/* The host core: how long an out-of-order processor takes over the instructions that
   a program ran. Each block of straight-line code is described once. After that an
   execution is only the block and the addresses that it touched.

   Times are picoseconds, and addresses are the model's own. Nothing here allocates
   or locks. */

#ifndef SIM_MODEL_CORE_H
#define SIM_MODEL_CORE_H

#include <pim/machine.h>
#include <stdint.h>

struct core;
struct core_block;
struct cube;

/* Bit numbers in a set of registers. Part of a register counts as the whole. */
enum core_register {
    CORE_GENERAL = 0, /* 16, in x86's order: rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8... */
    CORE_VECTOR = 16, /* 32 */
    CORE_MASK = 48,   /* 8 */
    CORE_FLAGS = 56,
    CORE_X87 = 57, /* its whole stack */
    CORE_REGISTERS
};

/* What an instruction does, apart from loading and storing. */
enum core_class {
    CORE_MOVE,    /* nothing: a copy, a plain load or store, a jump, a nop */
    CORE_INT_ALU, /* and whatever fits no other class */
    CORE_INT_MUL,
    CORE_INT_DIV,
    CORE_FP_ADD,     /* also comparisons, minimum and maximum */
    CORE_FP_MUL,     /* also fused multiply-add, and products of integer vectors */
    CORE_FP_DIV,     /* also square root */
    CORE_VECTOR_ALU, /* integer and bitwise operations on vectors and masks */
    CORE_SHUFFLE,    /* also moves between kinds of register */
    CORE_CONVERT,
    CORE_CLASSES
};

/* Leave out what a processor does not wait for: rsp in push, pop, call and ret, and the
   sources of an idiom such as xor eax, eax. */
struct core_instruction {
    uint64_t reads, writes; /* sets of registers */
    uint64_t address_reads; /* the registers that its addresses come from; lea has none */
    uint8_t class;          /* enum core_class */
    uint8_t vector_bytes;   /* the width that it computes on: 16, 32 or 64; 0 if scalar */
    uint8_t loads, stores;  /* how many addresses each takes: a gather has one for each lane */
    uint8_t access_bytes;   /* at each address */
    bool updates;           /* it stores back where it loads, with no address in STORES */
    bool streams;           /* its stores are non-temporal */
};

/* Stands for the address of a lane that was masked off. */
#define CORE_NO_ADDRESS UINT64_MAX

/* Library functions that are charged a fixed time, from xmm0 and xmm1 to xmm0. */
enum core_routine {
    CORE_SQRT, /* and the others that are about one instruction: floor, fmin, fabs */
    CORE_EXP,
    CORE_LOG,
    CORE_POW,
    CORE_TRIG,
    CORE_ROUTINES
};

enum { CORE_CACHE_LEVELS = 3, CORE_LINE_BYTES = 64 };

struct core_counters {
    uint64_t instructions;              /* those given to pimsim_core_run, and no others */
    uint64_t loads, stores;             /* one for each line that an access touches */
    uint64_t misses[CORE_CACHE_LEVELS]; /* of those, how many each level did not hold */
    uint64_t prefetches;                /* lines brought to the second level ahead of need */
    uint64_t lines_read, lines_written; /* from and to the cube, for whatever reason */
    uint64_t bulk_bytes;
    uint64_t coherence_write_backs, coherence_invalidations; /* lines */
    uint64_t coherence_ps;                                   /* how long PIM accesses waited */
    uint64_t pim_store_waits; /* lines that the host could not read until a PIM store ended */
};

/* Builds a core with empty caches at time 0, in pimsim_core_size bytes of zeroed MEMORY that
   is aligned to 64 and of which it touches only what it needs. Its misses go to CUBE. */
size_t pimsim_core_size(const struct pim_machine *machine);
struct core *pimsim_core_init(void *memory, const struct pim_machine *machine, struct cube *cube,
                              struct core_counters *counters);

/* Digests COUNT instructions into pimsim_core_block_size bytes of MEMORY, aligned to 8. The
   result serves every core of the same machine. */
size_t pimsim_core_block_size(size_t count);
const struct core_block *pimsim_core_prepare(const struct core *core, void *memory,
                                             const struct core_instruction *instructions,
                                             size_t count);

/* Executes BLOCK once. ADDRESSES has each instruction's loads and then its stores, in
   program order. Returns the first address that it did not use. */
const uint64_t *pimsim_core_run(struct core *core, const struct core_block *block,
                                const uint64_t *addresses);

/* Work in libraries, which have no probes: memcpy or rep movs, memset or rep stos, libm.
   BYTES are a part of a call that moves WHOLE. */
void pimsim_core_copy_part(struct core *core, uint64_t to, uint64_t from, uint64_t bytes,
                           uint64_t whole);
void pimsim_core_fill_part(struct core *core, uint64_t to, uint64_t bytes, uint64_t whole);
void pimsim_core_call(struct core *core, enum core_routine routine);

static inline void pimsim_core_copy(struct core *core, uint64_t to, uint64_t from, uint64_t bytes)
{
    pimsim_core_copy_part(core, to, from, bytes, bytes);
}

static inline void pimsim_core_fill(struct core *core, uint64_t to, uint64_t bytes)
{
    pimsim_core_fill_part(core, to, bytes, bytes);
}

/* When every instruction so far has retired, which is when a PIM instruction may leave. */
uint64_t pimsim_core_now(const struct core *core);

/* Nothing more retires before TIME, as when a PIM queue is full. Later instructions
   still start, as far as the window reaches. */
void pimsim_core_hold(struct core *core, uint64_t time);

/* Nothing more starts before TIME, as when the host needs a PIM result. */
void pimsim_core_advance(struct core *core, uint64_t time);

/* Call before a PIM access that could start at TIME. Writes back the dirty lines that it
   covers, and drops them all if it WRITES. Returns when it may start: TIME or later. */
uint64_t pimsim_core_yield(struct core *core, uint64_t address, uint64_t bytes, bool writes,
                           uint64_t time);

/* Call after a PIM store that ends at DONE. The host's accesses to its lines wait for it. */
void pimsim_core_expect_store(struct core *core, uint64_t address, uint64_t bytes, uint64_t done);

#endif
