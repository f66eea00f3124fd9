/* Keeping rows in registers. A stencil loads the row that its neighbour loaded an iteration or two
   before. That load is dropped, and its users take what the other made so many iterations ago. */

#include "opt/emit/trace.h"

static bool is_plain_load(const struct action *action)
{
    const struct operation *operation = &action->prepared.operation;
    return action->kind == ACTION_LOAD && !operation->does && !operation->is_masked &&
           !action->is_dropped;
}

/* If A seems to be where B was DISTANCE iterations before, the condition that it is; else NULL.
   Pointers to neighbouring rows are often in separate registers, and only the code that leads
   to the loop shows how they are related. */
static expr trails(struct lift *lift, const struct affine *a, const struct affine *b,
                   unsigned distance)
{
    if (a->stride != b->stride || a->pitch != b->pitch || expr_is(a->pitch, 0))
        return NULL;
    expr miss = expr_sub(expr_add(a->base, expr_scale(b->pitch, distance)), b->base);
    return expr_is(as_first_entered(lift, miss), 0) ? expr_compare(OP_EQ, miss, expr_like(miss, 0))
                                                    : NULL;
}

bool plan_reloads_rows(const struct plan *plan)
{
    expr_list accesses = {0};
    VECTOR(struct affine) rows = {0};
    struct affine row;
    plan_accesses(plan, &accesses);
    VECTOR_EACH(load, &accesses)
        if ((*load)->op == OP_LOAD && expr_is((*load)->args[1], -1) &&
            affine_address(plan->lift, (*load)->args[0], (unsigned)(*load)->number, &row) &&
            !expr_is(row.stride, 0))
            VECTOR_PUSH(plan->lift->arena, &rows, row);
    for (unsigned distance = 1; distance <= MOST_REACH; distance++)
        VECTOR_EACH(a, &rows)
            VECTOR_EACH(b, &rows)
                if (trails(plan->lift, a, b, distance))
                    return true;
    return false;
}

/* The condition on which LEADER has loaded the row for FOLLOWER, or NULL. */
static expr can_stand_in(struct lift *lift, const struct action *follower,
                         const struct action *leader, unsigned distance)
{
    if (!is_plain_load(follower) || !is_plain_load(leader) || follower->final ||
        follower->prepared.access->bits != leader->prepared.access->bits)
        return NULL;
    return trails(lift, &follower->prepared.affine, &leader->prepared.affine, distance);
}

static void stand_in(struct trace *trace, size_t follower, size_t leader, unsigned distance)
{
    trace->actions.items[follower].is_dropped = true;
    VECTOR_EACH(action, &trace->actions)
        for (struct use *use = action->uses; use < action->uses + action->use_count; use++)
            if (use->maker == follower) {
                use->maker = leader;
                use->distance += distance;
                trace->reach = use->distance > trace->reach ? use->distance : trace->reach;
            }
}

struct trace trace_reusing(const struct vectors *vectors, const struct trace *trace, unsigned reach)
{
    struct lift *lift = vectors->plan->lift;
    struct trace copy = {trace->inner, .occupied = trace->occupied};
    VECTOR_EACH(action, &trace->actions)
        VECTOR_PUSH(lift->arena, &copy.actions, *action);
    struct action *actions = copy.actions.items;
    for (unsigned distance = 1; distance <= reach; distance++)
        for (size_t follower = 0; follower < copy.actions.count; follower++)
            for (size_t leader = 0; leader < copy.actions.count; leader++) {
                expr check = can_stand_in(lift, &actions[follower], &actions[leader], distance);
                if (check && follower != leader) {
                    expr_list_add(&copy.checks, check);
                    stand_in(&copy, follower, leader, distance);
                }
            }
    return copy;
}
