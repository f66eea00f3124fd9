/* The second half of pim-opt: every virtual register gets a real one. */

#ifndef OPT_ALLOC_ALLOCATE_H
#define OPT_ALLOC_ALLOCATE_H

#include "opt/edit.h"
#include "opt/flow.h"
#include "opt/options.h"

bool names_virtual_registers(const struct survey *survey);

/* FLOW is that of DRAFT. Remarks and dumps go to DIAG. */
bool allocate_registers(struct arena *arena, const struct opt_options *options,
                        const struct draft *draft, const struct flow *flow, struct edits *edits,
                        struct diagnostics *diag);

#endif
