/* The loops directly inside a loop round a nest, each with a lift of its own. */

#ifndef OPT_LIFT_CHILD_H
#define OPT_LIFT_CHILD_H

#include "opt/lift/lift.h"

/* What a child leaves in a slot, or in one half of it. */
struct child_result {
    unsigned slot, half;
    expr value;       /* NULL if it has no closed form */
    expr unknown;     /* then stands for it, */
    expr_list inputs; /* and it is made from these */
};

struct child {
    struct lift *lift;
    expr_list inputs; /* of its effects and decisions */
    VECTOR(struct child_result) results;

    /* In the parent's terms: the state that it starts in, and what its fixed loads give. */
    bool has_run; /* false if no path leads to it */
    struct state found;
    expr_list loads, loaded;
};

bool lift_children(struct lift *lift);
struct child *child_at(const struct lift *lift, const struct block *header); /* or NULL */
/* Undoes their runs. */
void forget_children(struct lift *lift);
/* Executes one whole, and returns the block that it leaves to. */
const struct block *run_child(struct lift *lift, const struct loop *loop, struct state *state);
/* From one iteration of the parent to the next, as far as can be seen. */
bool children_change_length(struct lift *lift);
/* The parent answers for these, and for the cells among them. */
bool is_fixed_access(const struct access *access);
/* VALUE is in the child's terms, and unknown to the parent if it varies there. */
expr in_parent(const struct child *child, expr value);

#endif
