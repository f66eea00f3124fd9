/* SPDX-License-Identifier: MIT */
/* The program's end of --region: knows when a call of the function is under way. */

#ifndef SIM_RUNTIME_REGION_H
#define SIM_RUNTIME_REGION_H

#include "sim/runtime/system.h"

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

void pimsim_arm_region(void);

/* Does this process hold the function? */
bool pimsim_has_region(void);

/* Takes a SIGTRAP; false if it is not the region's. */
bool pimsim_region_trap(ucontext_t *state);

/* While this thread is in a call, its stack pointer is at or below this; else UINTPTR_MAX. */
extern THREAD_LOCAL uintptr_t pimsim_region_top;

/* These end this thread's call, if it is in one, and need the timing's lock. The second
   does so only if the call was left without passing its return address. */
void pimsim_leave_region(void);
void pimsim_notice_longjmp(uintptr_t stack_pointer);

#endif
