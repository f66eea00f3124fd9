/* The second half of pim-opt: every virtual register gets a real one. */

#ifndef OPT_ALLOC_ALLOCATE_H
#define OPT_ALLOC_ALLOCATE_H

#include "opt/edit.h"
#include "opt/flow.h"
#include "opt/options.h"

/* One more than the highest number of a virtual register; 0 if there are none. */
uint64_t virtual_registers_end(const struct survey *survey);

/* FLOW is that of DRAFT. Virtual registers below USERS_END are the user's. Remarks and dumps
   go to DIAG. */
bool allocate_registers(struct arena *arena, const struct opt_options *options,
                        const struct draft *draft, const struct flow *flow, uint64_t users_end,
                        struct edits *edits, struct diagnostics *diag);

#endif
