/* Options that differ from loop to loop, as --tuning gives them. */

#ifndef OPT_TUNING_H
#define OPT_TUNING_H

#include "opt/flow.h"
#include "opt/options.h"
#include "support/map.h"

struct outcome;

/* Reads the file that OPTIONS name, if any, into them. */
bool tuning_load(struct arena *arena, struct opt_options *options, struct diagnostics *diag);

/* From a loop's address to its options, for those that have their own. An entry that
   is meant for this file and fits none of its loops gets a warning. */
struct map tuning_match(struct arena *arena, const struct opt_options *options,
                        const struct flow *flow, struct diagnostics *diag);
const struct opt_options *tuning_options(const struct map *tuned, const struct loop *loop,
                                         const struct opt_options *common);

/* A tuning file that names every loop and changes none. */
void tuning_dump(const struct flow *flow, const struct outcome *outcomes, struct text *text);

/* Registers are assigned from the text alone. So a loop's CODE goes between comments if its
   choice of VPUs is its OWN, and the allocator asks for the choice at each statement. */
const char *tuning_mark_vpu(struct arena *arena, const struct opt_options *own,
                            const struct opt_options *common, const char *code);
const enum vpu_choice *tuning_vpu_choices(struct arena *arena, const struct opt_options *common,
                                          const struct source *source);

#endif
