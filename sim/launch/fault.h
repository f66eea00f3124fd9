/* SPDX-License-Identifier: MIT */
/* A lane's fault ends its job, and not the program. */

#ifndef SIM_LAUNCH_FAULT_H
#define SIM_LAUNCH_FAULT_H

#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>

/* The lane that is in the midst of a word, or NULL; and where its failure leads. */
extern struct job_lane *volatile pimsim_stepping;
extern sigjmp_buf pimsim_lane_escape;

/* Gives that lane's job its message, and leaves the word unfinished. */
_Noreturn void pimsim_fail_lane(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For a signal handler. If a lane raised this SIGSEGV, SIGBUS or SIGFPE, returning will fail that
 * lane. */
bool pimsim_catch_lane_fault(int number, ucontext_t *interrupted);

#endif
