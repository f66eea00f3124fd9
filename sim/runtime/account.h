/* SPDX-License-Identifier: MIT */
/* The seam between what an instruction computes and what it costs. Nothing behind
   it can change a program's results, and none of it runs without pim-sim. */

#ifndef SIM_RUNTIME_ACCOUNT_H
#define SIM_RUNTIME_ACCOUNT_H

#include "sim/model/quadrant.h"
#include "sim/runtime/site.h"

/* Called once for a site, when it has been decoded. */
void pimsim_prepare_account(struct site *site);

/* Called after each instruction in the region, in each thread's program order.
   EXECUTION gives its registers (site->insn), the lanes that ran, and its accesses,
   whose model addresses this fills in. */
void pimsim_account(struct execution *execution);

/* These are called under the models' lock, and never with --functional. The first follows
   the models' set-up. The second passes on what the host's accesses did to the cube, and
   precedes any change of is_counted. The last makes the host wait for all PIM work: at the
   end of a region or of the process, and before a fork. */
void pimsim_start_account(void);
void pimsim_publish_account(void);
void pimsim_finish_account(void);

/* In the child of a fork, the wait that the channel holds is the parent's to take back. */
void pimsim_forget_deposit(void);

/* Consecutive blocks of memory lie in consecutive vaults, whose number is a power of two. */
static inline uint32_t vault_of(const struct pim_machine *machine, uint64_t model_address)
{
    if (is_local_address(model_address)) {
        const struct quadrants quadrants = quadrants_of(machine);
        model_address = placed_address(&quadrants, model_address);
    }
    return (uint32_t)(model_address >> __builtin_ctz(machine->block_bytes)) & (machine->vaults - 1);
}

#endif
