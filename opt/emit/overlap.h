/* Writing out a kernel: a loop that has several chunks under way. */

#ifndef OPT_EMIT_OVERLAP_H
#define OPT_EMIT_OVERLAP_H

#include "opt/emit/kernel.h"

struct overlap {
    const struct kernel *kernel;
    int64_t step;       /* lanes in a full chunk */
    expr lanes;         /* to do; for a whole pattern, they must fill every group's last chunk */
    expr skew;          /* chunks end where they would if they had begun this many lanes earlier */
    bool is_skewed_far; /* that may be more than one chunk, so that the first ones are empty */
    const char *give_up;
};

/* Goes on from the lanes done, by at least one, and updates them. */
void emit_overlap(struct vectors *vectors, const struct reductions *reductions,
                  const struct overlap *overlap);

/* ends.c: when chunks should be taken from both ends of the loop in turn. None means never. */
expr_list both_ends_conditions(const struct plan *plan, const struct kernel *kernel,
                               uint32_t lanes);

#endif
