/* Sorting a loop's accesses into streams, and the bytes that each one covers. */

#include "opt/loop/stream.h"

/* Accesses further apart than this are likely to be to different variables. */
enum { MAX_SPREAD = 1024 };

bool affine_address(struct lift *lift, expr address, unsigned segment, struct affine *affine)
{
    struct expr_pool *pool = lift->pool;
    expr counter = lift->pim_isa ? expr_lane(pool) : expr_iteration(pool, segment | 1);
    address = widen_indices(address, VARIES_ANYHOW, NULL);
    return expr_linear(address, expr_iteration(pool, 0), &affine->base, &affine->stride) &&
           expr_linear(affine->base, counter, &affine->base, &affine->pitch) &&
           !((affine->base->traits | affine->stride->traits | affine->pitch->traits) &
             (VARIES_ANYHOW | NEEDS_VPU));
}

bool stores_may_cross(const struct plan *plan)
{
    expr stride = NULL;
    VECTOR_EACH(store, &plan->stores) {
        expr address = widen_indices(store->store->args[0], VARIES_ANYHOW, NULL), base, slope;
        if (!expr_linear(address, expr_iteration(address->pool, 0), &base, &slope))
            continue;
        if (stride && slope != stride)
            return true;
        stride = slope;
    }
    return false;
}

void plan_roots(const struct plan *plan, expr_list *roots)
{
    const struct lift *lift = plan->lift;
    VECTOR_EACH(store, &plan->stores)
        VECTOR_PUSH(lift->arena, roots, store->store);
    VECTOR_EACH(accumulator, &plan->accumulators)
        VECTOR_PUSH(lift->arena, roots, accumulator->term);
    VECTOR_EACH(bail, &plan->bails)
        VECTOR_PUSH(lift->arena, roots, bail->condition);
    VECTOR_EACH(carry, &plan->carries)
        if (carry->kind == CARRY_LAST) {
            VECTOR_PUSH(lift->arena, roots, carry->condition);
            VECTOR_PUSH(lift->arena, roots, carry->value);
        }
    expr_list phis = {0};
    phis_of_nest(lift, &(struct body){0}, roots, &phis);
    VECTOR_EACH(inner, &lift->inners)
        VECTOR_EACH(variable, &(*inner)->variables)
            if (expr_list_has(&phis, variable->phi)) {
                VECTOR_PUSH(lift->arena, roots, variable->initial);
                VECTOR_PUSH(lift->arena, roots, variable->next);
            }
}

void plan_accesses(const struct plan *plan, expr_list *accesses)
{
    expr_list roots = {0};
    plan_roots(plan, &roots);
    VECTOR_EACH(root, &roots)
        expr_collect(*root, OP_LOAD, accesses);
    VECTOR_EACH(store, &plan->stores)
        expr_list_add(accesses, store->store);
}

static bool can_join(const struct stream *stream, const struct stream *single)
{
    return stream->is_ordered == single->is_ordered && stream->affine.base == single->affine.base &&
           stream->affine.stride == single->affine.stride &&
           stream->affine.pitch == single->affine.pitch && stream->segment == single->segment &&
           stream->is_store == single->is_store && !stream->is_cell && !single->is_cell &&
           single->low <= stream->high + MAX_SPREAD && stream->low <= single->high + MAX_SPREAD;
}

static bool is_small(int64_t number)
{
    return number > INT32_MIN && number < INT32_MAX;
}

static bool describe(struct lift *lift, const struct access *access, struct affine affine,
                     struct stream *stream)
{
    const int64_t offset = expr_constant_part(affine.base);
    if (!is_small(expr_constant_part(affine.stride)) ||
        !is_small(expr_constant_part(affine.pitch)) || !is_small(offset >> 16))
        return lift_refuse(lift, "an address is too far from its neighbours");
    affine.base = expr_variable_part(affine.base);
    *stream = (struct stream){affine,
                              expr_like(affine.base, lift->pim_lanes - 1),
                              access->segment,
                              access->value != NULL,
                              access->is_cell,
                              offset,
                              offset + access->bytes};
    stream->is_ordered = access->is_ordered;
    if (access->segment % 2)
        stream->pitches = lift->inners.items[access->segment / 2]->trips;

    /* The lanes of a PIM access count as one wide access. */
    if (lift->pim_isa && affine.pitch->op == OP_CONSTANT) {
        const int64_t reach = affine.pitch->number * stream->pitches->number;
        *(reach < 0 ? &stream->low : &stream->high) += reach;
        stream->affine.pitch = expr_like(affine.pitch, 0);
    }
    return true;
}

bool find_streams(const struct plan *plan, stream_list *streams)
{
    struct lift *lift = plan->lift;
    VECTOR_EACH(access, &lift->accesses) {
        struct affine affine;
        struct stream single = {0}, *stream = NULL;
        if (!affine_address(lift, access->address, access->segment, &affine))
            continue;
        if (!describe(lift, access, affine, &single))
            return false;
        VECTOR_EACH(known, streams)
            if (can_join(known, &single))
                stream = known;
        if (!stream) {
            VECTOR_PUSH(lift->arena, streams, single);
            stream = &streams->items[streams->count - 1];
        }
        stream->low = single.low < stream->low ? single.low : stream->low;
        stream->high = single.high > stream->high ? single.high : stream->high;
        VECTOR_PUSH(lift->arena, &stream->members, {access, single.low, single.high - single.low});
    }
    return true;
}

struct interval interval_sweep(struct interval interval, expr step, expr steps)
{
    expr zero = expr_like(step, 0);
    return (struct interval){
        expr_add(interval.low, expr_mul(expr_integer(OP_MIN, step, zero), steps)),
        expr_add(interval.high, expr_mul(expr_integer(OP_MAX, step, zero), steps))};
}

struct interval stream_first(const struct stream *stream)
{
    const struct interval span = {expr_offset(stream->affine.base, stream->low),
                                  expr_offset(stream->affine.base, stream->high)};
    return interval_sweep(span, stream->affine.pitch, stream->pitches);
}

struct interval stream_whole(const struct plan *plan, const struct stream *stream)
{
    return interval_sweep(stream_first(stream), stream->affine.stride,
                          expr_offset(plan->iterations, -1));
}
