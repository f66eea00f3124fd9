/* SPDX-License-Identifier: MIT */
/* The program's end of --region: knows when a call of the function is under way.
   Assembly includes this too. */

#ifndef SIM_RUNTIME_REGION_H
#define SIM_RUNTIME_REGION_H

#define REGION_RETURNS 4096
#define REGION_RETURN_BYTES 16

#ifndef __ASSEMBLER__

#include "sim/runtime/host.h"
#include "sim/runtime/system.h"

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

void pimsim_arm_region(void);

/* Does this process hold the function, with a breakpoint on it? */
bool pimsim_has_breakpoint(void);

/* Takes a SIGTRAP; false if it is not the region's. */
bool pimsim_region_trap(ucontext_t *state);

/* What region-edges.S calls as a call begins and as it returns. */
void pimsim_region_enter(const struct host *host);
void pimsim_region_return(const struct host *host);

/* While this thread is in a call, its stack pointer is at or below this; else UINTPTR_MAX. */
extern THREAD_LOCAL uintptr_t pimsim_region_top;

/* These end this thread's call, if it is in one, and need the timing's lock. The second
   does so only if the call was left without passing its return address. */
void pimsim_leave_region(void);
void pimsim_notice_longjmp(uintptr_t stack_pointer);

#endif
#endif
