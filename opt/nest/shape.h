/* Shapes: the ways in which a loop or a nest can run in memory.

   As written, a loop's own iterations become the lanes. Any other shape does the
   same work in parts. Each part is an ordinary plan for a view (view.h), and the
   parts run one after another: once, or in rounds that the host counts.

   Every shape has its own guard and frame. They stand one after another in front
   of the loop, and each takes what those before it have left. */

#ifndef OPT_NEST_SHAPE_H
#define OPT_NEST_SHAPE_H

#include "opt/loop/plan.h"

typedef VECTOR(struct plan *) plan_list;

/* Roughly what a loop takes in memory, in picoseconds, from LEAST iterations up. */
struct price {
    int64_t least, fixed, iteration;
};

struct shape {
    struct plan *input; /* over a copy of the real lift: its count, carries and own checks */
    const char *manner; /* for the remark; NULL as written */
    plan_list parts;    /* none as written */

    /* A variable that counts the input's iterations from 0, ROUND_STEP to a round; or NULL.
       Only whole rounds run, and a check that mentions it may stop them early. */
    expr round;
    int64_t round_step;
    bool takes_leftovers; /* of the shape before it, whose remark covers both */

    const struct rows *rows; /* if it runs row by row (rows.h), which has rounds of its own */

    const char *verdict; /* the cost model's, for the remark; or NULL */
    struct price price;
};

typedef VECTOR(struct shape *) shape_list;

/* The loop as written. NULL, with the refusal set in NEST's lift, if it cannot be. NEST is a
   plan with only its lift, options, ISA and FINISHES set, which the rest leave as it is. */
struct shape *shape_as_written(const struct plan *nest);

/* A shape with no parts yet, and rounds if ROUND_STEP is not 0. NULL unless all that the loop
   leaves in registers is a formula, and all that the lift assumes can be checked. */
struct shape *shape_new(const struct plan *nest, const char *manner, int64_t round_step);

/* Plans the view, which is to run whole, as the shape's next part. NULL if it cannot. */
struct plan *shape_add_part(struct shape *shape, struct lift *view);

/* The same in two steps, between which the part may be given reductions. */
struct plan *shape_new_part(const struct shape *shape, struct lift *view);
bool shape_plan_part(struct shape *shape, struct plan *part);

/* Adds the shape to SHAPES, if its input's 32-bit indices can be checked. */
bool shape_offer(struct shape *shape, shape_list *shapes);

/* Each adds the shapes of its kind that NEST can take, the best first. */
typedef void shaper(const struct plan *nest, shape_list *shapes);

shaper add_flattened; /* flatten.c */
shaper add_ragged;    /* ragged.c */
shaper add_rows;      /* rows.c */
shaper add_skewed;    /* skew.c */

/* All of them but the one as written. */
shaper find_shapes;

#endif
