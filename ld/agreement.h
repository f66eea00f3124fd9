/* Whether files can run together, judged by their notes. */

#ifndef LD_AGREEMENT_H
#define LD_AGREEMENT_H

#include "ld/inputs.h"
#include "target/target.h"

/* Reports each input that disagrees with the first to use its ISA. */
bool agreement_check(struct arena *arena, const input_list *inputs, const struct target *target,
                     struct diagnostics *diag);

/* One note for each ISA, from NOTES that agree. */
isa_notes agreement_merge(struct arena *arena, const isa_notes *notes);

#endif
