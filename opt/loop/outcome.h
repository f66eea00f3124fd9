/* What became of a loop. */

#ifndef OPT_LOOP_OUTCOME_H
#define OPT_LOOP_OUTCOME_H

#include "opt/emit/emit.h"

struct outcome {
    const char *remark;
    bool rewritten;
    size_t scattered; /* the plan's count */
    bool is_tangled;  /* the lift's flag */
};

const char *describe_plan(struct arena *arena, const struct plan *plan, const struct emitted *code);
void dump_plan(const struct plan *plan, struct text *text);

/* OUTCOMES has one for each of the flow's loops. */
void report_outcomes(struct arena *arena, const struct flow *flow, const struct outcome *outcomes,
                     struct diagnostics *diag);
const char *summarize_outcomes(struct arena *arena, const struct flow *flow,
                               const struct outcome *outcomes);

#endif
