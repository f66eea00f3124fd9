/* What the segments of one chunk share. */

#ifndef OPT_EMIT_BODY_H
#define OPT_EMIT_BODY_H

#include "opt/emit/vector.h"

struct chunk {
    struct vectors *vectors;
    expr_list roots, loads, phis, finals; /* all that the chunk computes */
};

void emit_inner_loop(const struct chunk *chunk, const struct body *inner); /* inner.c */

#endif
