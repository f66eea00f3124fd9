/* SPDX-License-Identifier: MIT */
/* The seam between what an instruction computes and what it costs. Nothing behind
   it can change a program's results, and none of it runs without pim-sim. */

#ifndef SIM_RUNTIME_ACCOUNT_H
#define SIM_RUNTIME_ACCOUNT_H

#include "sim/runtime/site.h"

/* Called once for a site, when it has been decoded. */
void pimsim_prepare_account(struct site *site);

/* Called after each instruction in the region, in each thread's program order.
   EXECUTION gives its registers (site->insn), the lanes that ran, and its accesses,
   whose model addresses this fills in. */
void pimsim_account(struct execution *execution);

/* Consecutive blocks of memory lie in consecutive vaults, whose number is a power of two. */
static inline uint32_t vault_of(const struct pim_machine *machine, uint64_t model_address)
{
    return (uint32_t)(model_address >> __builtin_ctz(machine->block_bytes)) & (machine->vaults - 1);
}

#endif
