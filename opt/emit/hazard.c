/* Which of an inner loop's accesses meet in memory.

   The guard keeps lanes apart, but lets an iteration load what an earlier one stored in its
   own lane. So before loads may run ahead, each chunk tests that this does not happen. */

#include "opt/emit/trace.h"

#include "opt/loop/stream.h"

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

/* What one chunk's access covers in the first iteration, and how that moves. */
struct row {
    struct interval bytes;
    expr pitch;
};

static bool find_row(const struct vectors *vectors, const struct trace *trace, expr access,
                     struct row *row)
{
    struct affine affine;
    if (!affine_address(vectors->plan->lift, access->args[0], trace->inner->segment, &affine))
        return false;
    expr start = expr_add(affine.base, expr_mul(affine.stride, vectors->done));
    row->bytes = interval_sweep((struct interval){start, expr_offset(start, access->bits / 8)},
                                affine.stride, expr_offset(vectors->count, -1));
    row->pitch = affine.pitch;
    return true;
}

static expr never_follows(const struct vectors *vectors, const struct trace *trace, expr load,
                          expr store, unsigned span)
{
    struct row read, written;
    if (!find_row(vectors, trace, load, &read) || !find_row(vectors, trace, store, &written))
        return expr_truth(load->pool, false);
    if (read.pitch == written.pitch) {
        const struct interval next = {expr_add(read.bytes.low, read.pitch),
                                      expr_add(read.bytes.high, read.pitch)};
        read.bytes = interval_sweep(next, read.pitch, expr_like(read.pitch, span - 1));
    } else {
        read.bytes = interval_sweep(read.bytes, read.pitch, trace->inner->trips);
        written.bytes = interval_sweep(written.bytes, written.pitch, trace->inner->trips);
    }
    return intervals_apart(written.bytes, read.bytes);
}

void trace_independence(const struct vectors *vectors, const struct trace *trace, unsigned span,
                        expr_list *conditions)
{
    expr_list loads = {0};
    VECTOR_EACH(action, &trace->actions)
        if (action->kind != ACTION_COMPUTE)
            expr_collect(action->value ? action->value : action->prepared.access, OP_LOAD, &loads);
    VECTOR_EACH(action, &trace->actions)
        VECTOR_EACH(load, &loads)
            if (action->kind == ACTION_STORE && (*load)->traits & VARIES_INNER &&
                (*load)->number == trace->inner->segment)
                expr_list_add(conditions,
                              never_follows(vectors, trace, *load, action->prepared.access, span));
}
