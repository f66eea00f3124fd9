/* SPDX-License-Identifier: MIT */
/* A context is one set of PIM registers and one batch of probes. A thread, or a signal
   handler, gets one at its first PIM instruction or probe, and gives it back when it ends. */

#ifndef SIM_RUNTIME_CONTEXT_H
#define SIM_RUNTIME_CONTEXT_H

#include "sim/runtime/batch.h"
#include "sim/runtime/meaning.h"
#include "sim/runtime/system.h"

#include <stdatomic.h>

/* The most that the simulator has of each. */
enum { MAX_VPUS = 256, MAX_REGISTERS = 256 };
enum { PRIVATE_BYTES = (1 << 24) + MAX_VECTOR_BYTES, ROW_SKEW_BYTES = 512 };

struct context {
    struct batch batch; /* first, for entry.S */
    uintptr_t thread_pointer;

    struct execution *volatile running; /* NULL between instructions */
    uint8_t *registers;                 /* NULL until there is a PIM instruction */
    uint8_t *private_memory;            /* PRIVATE_BYTES for spills, or NULL until there is one */

    struct shadow *shadow;           /* for --check, */
    const struct site *last_checked; /* which is NULL at first for each owner */

    atomic_uintptr_t state; /* free, in use, or the stack frame of the handler that suspended it */
    struct context *older;
    atomic_int last_thread; /* the ID of its thread, if that may end without giving it back */

    _Alignas(64) uint8_t scratch[MAX_VECTOR_BYTES];
    struct access accesses[MAX_LANES];
};

extern THREAD_LOCAL struct context *pimsim_context;
extern struct context *_Atomic pimsim_newest_context;

/* One index in all the VPUs is one row, so a wide register is contiguous. Rows are
   skewed, to keep the operands of an instruction out of each other's cache sets. */
static inline size_t register_offset(size_t vpu_bytes, size_t vault, size_t index)
{
    return index * (MAX_VPUS * vpu_bytes + ROW_SKEW_BYTES) + vault * vpu_bytes;
}

void pimsim_start_contexts(void);

/* Sets pimsim_context. */
struct context *pimsim_claim_context(void);

/* VPU_BYTES is the same throughout a process. */
void pimsim_add_registers(struct context *context, size_t vpu_bytes);

uint8_t *pimsim_private_memory(struct context *context);

/* These bracket a signal handler whose stack frame is at FRAME. */
struct context *pimsim_suspend_context(const void *frame);
void pimsim_resume_context(struct context *suspended);

#endif
