/* A load from a fixed address that may lie among the elements being stored, as
   d[i][k] does in Floyd and Warshall's algorithm. Demanding that the two be apart
   would fail on every row.

   Instead, the iteration that overwrites the element ends its chunk, and the next
   chunk loads it anew. An unrolled loop cannot be cut in mid-iteration, so there
   we bet that the store leaves the element as it was, and bail out if not. */

#include "opt/loop/stream.h"

static bool is_one_place(const struct stream *stream)
{
    VECTOR_EACH(member, &stream->members)
        if (member->offset != stream->low || member->bytes != stream->high - stream->low)
            return false;
    return true;
}

/* The host uses these loads, so they must not change at all. Where we BET, lanes run on with the
   old value, so it must not decide what may fault either. */
static bool steers(const struct plan *plan, const struct stream *load, bool bets)
{
    struct lift *lift = plan->lift;
    expr_list loads = {0};
    expr_collect(lift->outer.trips, OP_LOAD, &loads);
    VECTOR_EACH(assumption, &lift->assumptions)
        expr_collect(*assumption, OP_LOAD, &loads);
    VECTOR_EACH(access, &lift->accesses) {
        expr_collect(access->address, OP_LOAD, &loads);
        if (bets && !access->value)
            expr_collect(access->condition, OP_LOAD, &loads);
    }
    for (size_t i = 0; bets && i < lift->divisions.count; i++)
        expr_collect(lift->divisions.items[i], OP_LOAD, &loads);
    VECTOR_EACH(variable, &lift->outer.variables)
        if (variable->closed)
            expr_collect(variable->closed, OP_LOAD, &loads);
    VECTOR_EACH(carry, &plan->carries)
        if (carry->kind == CARRY_FORMULA)
            expr_collect(carry->value, OP_LOAD, &loads);
    VECTOR_EACH(steering, &loads)
        if (expr_variable_part((*steering)->args[0]) == load->affine.base)
            return true;
    return load->affine.base == entry_value(lift, SLOT_GPR + X86_RSP);
}

/* A bet looks only at the last value stored, and a load might see an earlier one. */
static bool stores_twice(const struct stream *stream)
{
    VECTOR_EACH(a, &stream->members)
        for (const struct member *b = stream->members.items; b < a; b++)
            if (a->offset < b->offset + b->bytes && b->offset < a->offset + a->bytes)
                return true;
    return false;
}

/* The one planned store that makes up the stream, if its elements are consecutive and this size. */
static expr rolled_store(const struct plan *plan, const struct stream *stream, int64_t bytes,
                         struct affine *affine)
{
    expr found = NULL;
    struct affine candidate;
    VECTOR_EACH(store, &plan->stores) {
        if (!affine_address(plan->lift, store->store->args[0], 0, &candidate) ||
            expr_variable_part(candidate.base) != stream->affine.base)
            continue;
        if (found || store->store->bits != 8 * bytes || !expr_is(expr_abs(candidate.stride), bytes))
            return NULL;
        found = store->store;
        *affine = candidate;
    }
    return found;
}

expr follow_fixed_load(struct plan *plan, const struct stream *store, const struct stream *load)
{
    const struct access *last_load = load->members.items[load->members.count - 1].access;
    const int64_t bytes = load->high - load->low;
    const bool cuts =
        plan->unroll == 1 && plan->counted && last_load < store->members.items->access;
    if (store->is_cell || load->is_store || !expr_is(load->affine.stride, 0) ||
        !is_one_place(load) || plan->lift->pim_isa || plan->pins_fixed_loads ||
        !(cuts || (expr_is(last_load->condition, -1) && !stores_twice(store))) ||
        steers(plan, load, !cuts))
        return NULL;
    struct affine affine;
    expr rolled = rolled_store(plan, store, bytes, &affine);
    if (!rolled)
        return NULL;

    expr distance = expr_sub(stream_first(load).low, affine.base);
    expr lane = expr_integer(OP_SAR, expr_scale(distance, affine.stride->number / bytes),
                             expr_like(distance, __builtin_ctzll((uint64_t)bytes)));
    if (cuts) {
        expr_list_add(&plan->cuts, lane);
    } else {
        expr old = expr_load(rolled->bits, last_load->address, last_load->condition, 0);
        expr is_there = expr_compare(OP_EQ, expr_resize(expr_iteration(lane->pool, 0), old->bits),
                                     expr_resize(lane, old->bits));
        expr changes =
            expr_and(rolled->args[1], expr_not(expr_compare(OP_EQ, rolled->args[2], old)));
        VECTOR_PUSH(plan->lift->arena, &plan->bails, {expr_and(is_there, changes), lane});
    }
    expr misalignment = expr_integer(OP_AND, distance, expr_like(distance, bytes - 1));
    return expr_compare(OP_EQ, misalignment, expr_like(distance, 0));
}
