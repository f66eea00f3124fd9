/* SPDX-License-Identifier: MIT */
/* The two ways in which a run goes wrong. Under pim-sim the message goes through
   the channel, and gains a source line; otherwise it goes to standard error. */

#ifndef SIM_RUNTIME_FAILURE_H
#define SIM_RUNTIME_FAILURE_H

#include <signal.h>

struct site;

/* The simulator cannot go on: says why and ends the program. SITE may be NULL. */
_Noreturn void pimsim_refuse(const struct site *site, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Goes straight to standard error. */
void pimsim_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A signal is about to end the program: explains it, if a PIM instruction caused it. */
void pimsim_explain_fault(const siginfo_t *info);

#endif
