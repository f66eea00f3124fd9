/* SPDX-License-Identifier: MIT */
/* The insides of the host core, shared by the files that model it. */

#ifndef SIM_MODEL_CORE_STATE_H
#define SIM_MODEL_CORE_STATE_H

#include "sim/model/hierarchy.h"

/* Registers beyond the program's own. The first two pad the lists in a step. */
enum { ALWAYS_READY = CORE_REGISTERS, NEVER_READ, LIBRARY_REGISTER, ALL_REGISTERS };

enum { STEP_SOURCES = 3, STEP_ADDRESS_SOURCES = 2, STEP_RESULTS = 2 };
/* Instructions enter and leave the window a few at a time, in packets. */
enum { MAX_PACKET = 8, WINDOW_RING = 8192, RECENT_STORES = 256 };

/* The common uses of memory have code of their own. */
enum step_shape { NO_ACCESS, ONE_LOAD, ONE_STORE, ANY_ACCESSES };

/* An instruction, ready to be timed. */
struct step {
    uint64_t issue_ps; /* its share of the time that its block takes to issue */
    uint64_t latency_ps;
    uint8_t sources[STEP_SOURCES], address_sources[STEP_ADDRESS_SOURCES], results[STEP_RESULTS];
    uint8_t loads, stores, access_bytes;
    bool updates, streams;
    uint8_t packet; /* if it ends a packet, how many slots that takes; else 0 */
    uint8_t shape;  /* enum step_shape */
};

struct core_block {
    size_t instruction_count, step_count;
    struct step steps[];
};

/* A store that a load of the same address must wait for. */
struct recent_store {
    uint64_t address, forwarded;
};

/* The directory's pages follow it in memory. */
struct core {
    /* When the latest instruction issued and retired, and the latest store was written. */
    _Alignas(struct page) uint64_t issued;
    uint64_t retired, stored;
    uint64_t ready[ALL_REGISTERS];
    uint64_t forward_ps, split_load_ps, split_store_ps;
    size_t slots, ring_mask; /* how many slots have been issued, and their place in RETIREMENTS */
    struct buffers store_buffer;
    struct recent_store recent_stores[RECENT_STORES];
    struct pim_machine machine;
    uint64_t retirements[WINDOW_RING + MAX_PACKET];
    struct hierarchy hierarchy;
};

/* The work of pimsim_core_run, for steps that need not be in a block. */
const uint64_t *pimsim_core_run_steps(struct core *core, const struct step *steps, size_t count,
                                      const uint64_t *addresses);

/* The work of pimsim_core_prepare. Returns how many STEPS it made: COUNT at most. */
size_t pimsim_core_make_steps(const struct pim_machine *machine, struct step *steps,
                              const struct core_instruction *instructions, size_t count);

#endif
