/* SPDX-License-Identifier: MIT */
/* The program's end of --region: knows when a call of the function is under way. */

#ifndef SIM_RUNTIME_REGION_H
#define SIM_RUNTIME_REGION_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

void pimsim_arm_region(void);

/* Does this process hold the function? */
bool pimsim_has_region(void);

/* Takes a SIGTRAP; false if it is not the region's. */
bool pimsim_region_trap(ucontext_t *state);

/* Should an instruction be counted now? Always, if no region was asked for. */
bool pimsim_in_region(uintptr_t stack_pointer);

#endif
