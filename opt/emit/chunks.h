/* One plan's vector loop, inside a frame that is open and behind a guard that has passed. */

#ifndef OPT_EMIT_CHUNKS_H
#define OPT_EMIT_CHUNKS_H

#include "opt/emit/vector.h"

struct vector_loop {
    struct plan *plan;
    struct host *host;
    struct emitted *emitted;
    unsigned widest, widest_found; /* lane, in bits: as assumed, and as it turns out */
    expr total, done, count;       /* in lanes; the last two are variables in registers */
    unsigned count_register;
    struct operand *results; /* one for each carry */
    const char *skip;        /* where to go if nothing was done */
};

void emit_vector_loop(struct vector_loop *loop);
/* Of LANES from DONE on, those up to the plan's next cut. */
expr up_to_cut(const struct plan *plan, expr done, expr lanes);

/* rows.c: all the rounds of a shape that runs row by row, with its parts' guards. LOOP is the
   first part's. It leaves the shape's round bound to the number that ran. */
void emit_rows(const struct shape *shape, struct vector_loop *loop);

#endif
