/* Writing out a kernel: a loop that has several chunks under way. */

#ifndef OPT_EMIT_OVERLAP_H
#define OPT_EMIT_OVERLAP_H

#include "opt/emit/kernel.h"

struct overlap {
    const struct kernel *kernel;
    int64_t step; /* lanes in a full chunk */
    expr end;     /* the lane to stop at; for a whole pattern, all groups' chunks must be full */
    expr skew;    /* chunks end where they would if they had begun this many lanes earlier */
    bool is_skewed_far; /* that may be more than one chunk, so that the first ones are empty */
    const char *give_up;
};

/* Runs from the lanes done to the end, which must be beyond them, and updates the former. */
void emit_overlap(struct vectors *vectors, const struct reductions *reductions,
                  const struct overlap *overlap);

#endif
