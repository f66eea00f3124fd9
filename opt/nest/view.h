/* Views: a lifted loop restated, so that other iterations become the lanes.

   A view is a lift that no instructions spell. It shares its original's expressions
   and entry state, and has its own counts, accesses and inner loops. */

#ifndef OPT_NEST_VIEW_H
#define OPT_NEST_VIEW_H

#include "opt/lift/lift.h"

/* The segments of a nest that has one inner loop. */
enum { BEFORE, INSIDE, AFTER };

/* A copy whose lists can grow, and which can be refused, without the original's being so. */
struct lift *lift_copy(const struct lift *lift);

/* A view that runs ITERATIONS times and as yet does nothing. */
struct lift *view_new(const struct lift *lift, expr iterations);

/* Gives it another inner loop, as yet with no variables. */
struct body *view_add_inner(struct lift *view, expr iterations);

/* The next variable for that loop. The caller sets its NEXT, and adds it. */
struct variable view_variable(const struct body *inner, expr initial);

/* The variable, with each of its values rewritten. */
struct variable rewritten_variable(struct variable variable, expr (*replace)(expr node, void *data),
                                   void *data);

/* Is each access a function of the iterations and of memory alone, with no carried value? */
bool is_memoryless(const struct lift *lift);
/* Is it also one inner loop of a fixed length and nothing else, whose idle lanes can be masked
   off? An integer division could trap on the zeros that they load. */
bool is_perfect_nest(const struct lift *nest);
/* All that the access computes. */
expr access_expr(const struct access *access);

enum { KEEP_SEGMENTS = -1 };

/* Replacements that are all made at once. Any other load moves to SEGMENT. */
struct restatement {
    int segment; /* or KEEP_SEGMENTS */
    expr_list from, to;
};

void restate_as(struct restatement *restatement, expr from, expr to);
expr restated(struct restatement *restatement, expr value);
struct access restated_access(struct restatement *restatement, const struct access *access);

#endif
