/* SPDX-License-Identifier: MIT */
/* Takes probes to the model of the core. But for the first, these need the timing's lock. */

#ifndef SIM_RUNTIME_PROBE_H
#define SIM_RUNTIME_PROBE_H

#include "sim/runtime/context.h"
#include "sim/runtime/host.h"

/* Until this is set, __pim_probe returns at once, and needs no thread-local storage. */
extern bool pimsim_takes_probes;

/* What __pim_probe calls when a record will not do. *RETURN_ADDRESS lies in the probe. */
void pimsim_probe(struct host *host, const uint8_t *volatile *return_address);

/* Runs the records that CONTEXT has filled so far. */
void pimsim_drain_probes(struct context *context);

/* The same for this thread, which has now come to code where rsp is STACK_POINTER. */
void pimsim_catch_up(uintptr_t stack_pointer);

/* And for all threads. */
void pimsim_catch_up_all(uintptr_t stack_pointer);

/* In the child of a fork, what waits is the parent's to count. */
void pimsim_forget_probes(void);

#endif
