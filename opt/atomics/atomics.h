/* --offload-atomics: updates of memory become atomic operations in the memory, as in CAIRO
   (Hadidi et al., TACO 2017). */

#ifndef OPT_ATOMICS_ATOMICS_H
#define OPT_ATOMICS_ATOMICS_H

#include "opt/edit.h"
#include "opt/flow.h"
#include "opt/options.h"

struct atomics {
    struct arena *arena;
    const struct opt_options *options;
    const struct flow *flow;
    struct edits *edits;
    struct diagnostics *diag;
    const bool *cfi_follows_rsp; /* by statement */
    unsigned long next_label;
};

/* OBJECTIONS has, for each block, why no code may be put in it, or NULL. */
void offload_atomics(struct atomics *pass, const char *const *objections);

#endif
