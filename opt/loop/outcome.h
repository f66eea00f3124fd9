/* What became of a loop. */

#ifndef OPT_LOOP_OUTCOME_H
#define OPT_LOOP_OUTCOME_H

#include "opt/emit/emit.h"

struct outcome {
    const char *remark;
    bool rewritten;
    size_t scattered;   /* the plan's count */
    bool is_tangled;    /* the lift's flag */
    struct price price; /* all zero unless the cost model let it be rewritten */
};

/* Adds to the loop's remark, which may describe other shapes already. */
void describe_shape(const struct shape *shape, const struct emitted *code, struct text *remark);
void dump_shape(const struct shape *shape, struct text *text);

/* LINES are those of source_lines, for the file OWN_FILE. */
struct place loop_place(const struct loop *loop, const struct place *lines, const char *own_file);

/* OUTCOMES has one for each of the flow's loops. */
void report_outcomes(struct arena *arena, const struct flow *flow, const struct outcome *outcomes,
                     struct diagnostics *diag);
const char *summarize_outcomes(struct arena *arena, const struct flow *flow,
                               const struct outcome *outcomes);

#endif
