/* The first half of pim-opt: each loop that can be proved or guarded gets a
   vector loop in front of it, written with virtual registers. */

#ifndef OPT_REWRITE_H
#define OPT_REWRITE_H

#include "opt/edit.h"
#include "opt/flow.h"
#include "opt/options.h"

/* Remarks and dumps go to DIAG. Returns the text for --summary. */
const char *rewrite_loops(struct arena *arena, const struct opt_options *options,
                          const struct flow *flow, struct edits *edits, struct diagnostics *diag);

#endif
