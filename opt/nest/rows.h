/* A nest that runs row by row, in the input's own order, with no wait for the host.

   A round is one iteration of the outer loop. Each of its inner loops is a row: an
   ordinary part. Before, between and after the rows are gaps, whose scalar code the VPUs
   run too. A value that passes from one of these to another does so in a register, and
   stands in their expressions as a name.

   A row runs in spans of a few chunks, whose loads are all issued at once. Most rows are
   one span long, so the next row's loads can be under way while this one is folded. */

#ifndef OPT_NEST_ROWS_H
#define OPT_NEST_ROWS_H

#include "opt/loop/stream.h"
#include "opt/nest/shape.h"

typedef VECTOR(struct interval) interval_list;

struct definition {
    expr name, value;
};

typedef VECTOR(struct definition) definition_list;

struct gap {
    definition_list scalars; /* its loads */
    expr_list stores;        /* in the input's order */
};

/* A load of consecutive or strided elements that is issued ahead of its use. */
struct feed {
    expr load;
    struct interval bytes; /* for the whole row */
    bool is_kept;          /* the next round probably wants the same elements */
};

struct row {
    struct plan *part;
    expr length;               /* in iterations of the input */
    definition_list scalars;   /* its own loads of one element, which each span repeats */
    definition_list constants; /* what it takes from the gaps before it */
    expr_list totals;          /* a name for each carry's terms, folded */
    VECTOR(struct feed) feeds;
    interval_list stored;
    unsigned chunks; /* in a span */
};

struct rows {
    size_t count;
    struct row *rows;
    struct gap *gaps; /* one more than there are rows */
    expr_list checks; /* what the parts' own guards do not cover */
    bool is_serial; /* each round seems to load what the one before stores, as substitution does */
};

static inline struct interval bytes_of(expr access)
{
    return (struct interval){access->args[0], expr_offset(access->args[0], access->bits / 8)};
}

/* feeds.c: chooses each row's constants, feeds and chunks. */
void plan_feeds(struct rows *rows, expr round);
/* A folded total is in one lane only, and so is all that is made from it. */
bool needs_total(const struct rows *rows, expr value);
/* Does a gap from FIRST on, or a row after that gap, use the name? */
bool is_used_from(const struct rows *rows, size_t first, expr name);

#endif
