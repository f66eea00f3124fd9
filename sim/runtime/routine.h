/* SPDX-License-Identifier: MIT */
/* Functions of the C library that matter to the model, though they have no probes. */

#ifndef SIM_RUNTIME_ROUTINE_H
#define SIM_RUNTIME_ROUTINE_H

#include "sim/model/core.h"

#include <stdbool.h>

enum routine_kind {
    ROUTINE_COPY,   /* takes (to, from, bytes) */
    ROUTINE_FILL,   /* takes (to, value, bytes) */
    ROUTINE_CLEAR,  /* takes (to, bytes) */
    ROUTINE_LAUNCH, /* kernel.c charges it */
    ROUTINE_MATH,
    ROUTINE_LAST, /* the program does not outlive it */
    ROUTINE_SYSTEM_CALL
};

struct routine {
    enum routine_kind kind;
    enum core_routine math;
    const char *names;
};

/* NULL if nothing is known of NAME. */
const struct routine *pimsim_find_routine(const char *name);

static inline bool routine_is_charged(const struct routine *routine)
{
    return routine && routine->kind <= ROUTINE_MATH;
}

/* GPRS are the registers at the call. */
void pimsim_charge_routine(struct core *core, const struct routine *routine, const uint64_t *gprs);

/* The same for rep movs or rep stos, whose elements lie STEP bytes apart. */
void pimsim_charge_string(struct core *core, bool copies, int step, const uint64_t *gprs);

/* Would the program end, or be replaced, in this system call? */
bool pimsim_is_last_system_call(uint64_t number);

#endif
