/* One iteration of an inner loop, as a list of PIM instructions that are not yet written.

   Every action makes its own register, and names its sources as "what that action made,
   so many iterations ago". A carried variable and a row that is loaded again are then
   the same thing, and any order that keeps makers before users is right, memory aside. */

#ifndef OPT_EMIT_TRACE_H
#define OPT_EMIT_TRACE_H

#include "opt/emit/body.h"

enum action_kind { ACTION_COMPUTE, ACTION_BROADCAST, ACTION_LOAD, ACTION_STORE };

struct use {
    unsigned operand; /* for action_operand */
    size_t maker;
    unsigned distance; /* in iterations */
};

enum {
    ACTION_OPERANDS = 4,
    MOST_REACH = 4 /* iterations for which a row may be kept */
};

struct action {
    enum action_kind kind;
    struct prepared prepared; /* of all but an access, only the operation */
    expr value;               /* that the host broadcasts */
    vreg result;
    struct use uses[ACTION_OPERANDS]; /* its other operands were made before the loop */
    size_t use_count;
    expr initial;    /* what it is taken to have made before the first iteration, or NULL */
    expr final;      /* what RESULT must hold after the loop, or NULL */
    bool is_dropped; /* another load stands in for it */
};

struct trace {
    const struct body *inner;
    VECTOR(struct action) actions; /* makers before users, and stores last */
    unsigned occupied;             /* registers that hold other values all through the loop */
    unsigned reach;                /* the most iterations for which a loaded row is kept */
    expr_list checks;              /* on which that is the same row */
};

/* trace.c */
struct trace trace_inner_loop(const struct chunk *chunk, const struct body *inner);
/* Adds the action to the trace that is being recorded, and returns its result. */
vreg trace_add(struct vectors *vectors, struct action action);
vreg *action_operand(struct operation *operation, unsigned operand);
/* A broadcast of the same value in every iteration. */
bool action_is_invariant(const struct action *action);

/* reuse.c: a copy in which no row is loaded that one of the last REACH iterations loaded. */
struct trace trace_reusing(const struct vectors *vectors, const struct trace *trace,
                           unsigned reach);

/* hazard.c: adds the conditions on which no load sees a store of the SPAN iterations before its
 * own. */
void trace_independence(const struct vectors *vectors, const struct trace *trace, unsigned span,
                        expr_list *conditions);

#endif
