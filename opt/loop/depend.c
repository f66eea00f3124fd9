/* The dependence test. It gives conditions, which fold away where they can be
   decided now and make up the run-time guard where they cannot.

   Every store is compared with every other stream. Equal constant strides only
   limit the length of a chunk. A fixed load among the stored elements cuts the
   chunk that holds it. Anything else must lie apart: whole, or row by row, or
   column by column. */

#include "opt/loop/stream.h"

/* The least room that any pair of streams with this stride leaves. */
struct headroom {
    int64_t stride, needed;
    expr room;
};

struct tester {
    struct plan *plan;
    struct lift *lift;
    VECTOR(struct headroom) headrooms;
};

static expr number(const struct tester *tester, int64_t value)
{
    return expr_constant(tester->lift->pool, 64, value);
}

/* By the difference, so that a common base cancels. */
static expr at_most(expr a, expr b)
{
    return expr_at_most(OP_LT, expr_like(a, 0), expr_sub(b, a));
}

static void require(struct tester *tester, expr condition, const char *otherwise)
{
    /* More iterations only bring accesses closer. */
    const struct plan *plan = tester->plan;
    expr at_best =
        plan->iterations->op == OP_CONSTANT
            ? condition
            : expr_substitute(condition, plan->iterations, number(tester, plan->least_iterations));
    if (expr_is(at_best, 0))
        lift_refuse(tester->lift, "%s", otherwise);
    VECTOR_EACH(check, &tester->plan->checks)
        if (expr_implies(*check, condition))
            return;
    VECTOR_PUSH(tester->lift->arena, &tester->plan->checks, condition);
}

static void limit_chunks(struct tester *tester, expr iterations)
{
    struct plan *plan = tester->plan;
    plan->limit = plan->limit ? expr_integer(OP_UMIN, plan->limit, iterations) : iterations;
}

/* Must OTHER see what STORE wrote in the same iteration? The vector code would not let it. */
static bool follows(const struct member *store, const struct member *other)
{
    const struct access *a = store->access, *b = other->access;
    if (b->value)
        return a->address != b->address || a->bytes != b->bytes;
    return b > a && !store_covers(a, b->address, b->bytes);
}

/* A falling stream is a rising one in the mirror. */
static int64_t forward_offset(const struct member *member, int64_t stride)
{
    return stride > 0 ? member->offset : -(member->offset + member->bytes);
}

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

static void test_known_distance(struct tester *tester, const struct member *store,
                                const struct member *other, int64_t stride)
{
    const int64_t speed = stride > 0 ? stride : -stride, soonest = !follows(store, other);
    const int64_t ahead = forward_offset(store, stride) - forward_offset(other, stride);
    int64_t later = floor_divide(ahead - other->bytes, speed) + 1;
    later = later < soonest ? soonest : later;
    if (speed * later - store->bytes >= ahead)
        return;
    if (later == 0)
        lift_refuse(tester->lift, "two of its accesses partly overlap");
    else if (later < tester->plan->least_chunk)
        lift_refuse(tester->lift, "what one iteration stores is used %d later", (int)later);
    limit_chunks(tester, number(tester, later));
}

static void test_distance(struct tester *tester, const struct stream *store,
                          const struct stream *other)
{
    const int64_t stride = store->affine.stride->number, speed = stride > 0 ? stride : -stride;
    int64_t safe_up_to = INT64_MAX, clear_from = INT64_MIN;
    VECTOR_EACH(a, &store->members)
        VECTOR_EACH(b, &other->members) {
            if (store->affine.base == other->affine.base)
                test_known_distance(tester, a, b, stride);
            const int64_t ahead = forward_offset(a, stride) - forward_offset(b, stride);
            const int64_t behind = (follows(a, b) ? 0 : speed) - a->bytes - ahead;
            safe_up_to = behind < safe_up_to ? behind : safe_up_to;
            clear_from = b->bytes - ahead > clear_from ? b->bytes - ahead : clear_from;
        }
    if (store->affine.base == other->affine.base)
        return;

    /* Unsigned, a store that trails the other stream has all the room there is. */
    expr distance = expr_scale(expr_sub(store->affine.base, other->affine.base), stride / speed);
    struct headroom pair = {speed, clear_from - safe_up_to - 1,
                            expr_offset(distance, -safe_up_to - 1)};
    pair.needed = pair.needed < 1 ? 1 : pair.needed;
    VECTOR_EACH(known, &tester->headrooms)
        if (known->stride == speed) {
            known->room = expr_integer(OP_UMIN, known->room, pair.room);
            known->needed = pair.needed > known->needed ? pair.needed : known->needed;
            return;
        }
    VECTOR_PUSH(tester->lift->arena, &tester->headrooms, pair);
}

static void conclude_distances(struct tester *tester)
{
    VECTOR_EACH(pair, &tester->headrooms) {
        const int64_t least = pair->needed + pair->stride * (tester->plan->least_chunk - 1);
        require(tester, expr_at_most(OP_ULT, number(tester, least), pair->room),
                "its arrays overlap");
        expr steps = expr_integer(OP_UDIV, expr_offset(pair->room, -pair->needed),
                                  number(tester, pair->stride));
        limit_chunks(tester, expr_offset(steps, 1));
    }
}

expr intervals_apart(struct interval a, struct interval b)
{
    return expr_or(at_most(a.high, b.low), at_most(b.high, a.low));
}

static struct interval span_of(const struct stream *stream, const struct member *member)
{
    expr start = expr_offset(stream->affine.base, member->offset);
    return (struct interval){start, expr_offset(start, member->bytes)};
}

/* Given that lanes keep to themselves, does each still see its own stores as it should? */
static expr keeps_own_order(struct tester *tester, const struct stream *store,
                            const struct stream *other)
{
    expr condition = expr_truth(tester->lift->pool, true);
    const bool stays_in_register = store->segment % 2 && expr_is(other->affine.pitch, 0);
    if (store->segment != other->segment || (store == other && store->is_cell))
        return condition;
    if (store->is_cell || other->is_cell || stays_in_register)
        return expr_not(condition);
    VECTOR_EACH(a, &store->members)
        VECTOR_EACH(b, &other->members) {
            if (!follows(a, b))
                continue;
            if (store->affine.pitch != other->affine.pitch || tester->lift->pim_isa)
                return expr_truth(tester->lift->pool, false);
            condition = expr_and(condition, intervals_apart(span_of(store, a), span_of(other, b)));
        }
    return condition;
}

expr intervals_within(struct interval x, struct interval y, expr step)
{
    expr stride = expr_abs(step);
    expr within = expr_and(at_most(expr_sub(x.high, x.low), stride),
                           at_most(expr_sub(y.high, y.low), stride));
    return expr_and(within, expr_and(at_most(expr_sub(x.high, y.low), stride),
                                     at_most(expr_sub(y.high, x.low), stride)));
}

static expr is_multiple(expr distance, expr of)
{
    if (expr_is(distance, 0))
        return expr_truth(of->pool, true);
    expr rest =
        expr_integer(OP_UREM, expr_abs(distance), expr_integer(OP_UMAX, of, expr_like(of, 1)));
    return expr_compare(OP_EQ, rest, expr_like(rest, 0));
}

static expr columns_apart(struct tester *tester, const struct stream *a, const struct stream *b)
{
    expr pitch = expr_abs(expr_is(a->affine.pitch, 0) ? b->affine.pitch : a->affine.pitch);
    expr stride = expr_abs(a->affine.stride);
    if (expr_is(pitch, 0) || !tester->lift->inners.count)
        return expr_truth(pitch->pool, false);

    expr condition = at_most(expr_mul(stride, tester->plan->iterations), pitch);
    if (!expr_is(b->affine.pitch, 0))
        condition = expr_and(condition, expr_compare(OP_EQ, expr_abs(b->affine.pitch), pitch));
    expr origin = expr_offset(a->affine.base, a->low);
    for (int side = 0; side < 2; side++) {
        const struct stream *stream = side ? b : a;
        VECTOR_EACH(member, &stream->members) {
            condition = expr_and(condition, at_most(number(tester, member->bytes), stride));
            condition = expr_and(condition,
                                 is_multiple(expr_sub(span_of(stream, member).low, origin), pitch));
        }
    }
    return condition;
}

/* Both go down the same rows, in bands of columns that do not meet. */
static expr side_by_side(const struct plan *plan, const struct stream *a, const struct stream *b)
{
    struct interval bands[2];
    for (int side = 0; side < 2; side++) {
        struct stream top = side ? *b : *a;
        top.pitches = expr_like(top.pitches, 0);
        bands[side] = stream_whole(plan, &top);
    }
    expr pitch = expr_abs(a->affine.pitch);
    return expr_and(intervals_apart(bands[0], bands[1]),
                    expr_and(at_most(expr_sub(bands[0].high, bands[1].low), pitch),
                             at_most(expr_sub(bands[1].high, bands[0].low), pitch)));
}

/* One iteration's row is the next one's neighbour, as in a Gauss-Seidel sweep. The guard
   would find that too, but every time, and the user would be told that the loop was offloaded. */
static bool meets_next_row(struct lift *lift, const struct stream *a, const struct stream *b)
{
    expr distance =
        expr_sub(expr_offset(a->affine.base, a->low), expr_offset(b->affine.base, b->low));
    for (int sign = -1;
         sign <= 1 && a->affine.stride == b->affine.stride && !expr_is(a->affine.pitch, 0);
         sign += 2) {
        expr miss = as_first_entered(lift, expr_add(distance, expr_scale(a->affine.stride, sign)));
        if (a->affine.pitch == b->affine.pitch && miss->op == OP_CONSTANT &&
            miss->number > a->low - a->high && miss->number < b->high - b->low)
            return true;
    }
    return false;
}

/* Variables in one frame lie among each other, so they are compared one by one. */
static bool lies_between(const struct stream *cell, const struct stream *other)
{
    if (!cell->is_cell || cell->affine.base != other->affine.base ||
        !expr_is(cell->affine.stride, 0) || !expr_is(other->affine.stride, 0) ||
        !expr_is(other->affine.pitch, 0))
        return false;
    VECTOR_EACH(member, &other->members)
        if (member->offset < cell->high && cell->low < member->offset + member->bytes)
            return false;
    return true;
}

/* A cell may not be written back, so the iterations left to the host must not load it either. */
static struct interval reach_beside(const struct plan *plan, const struct stream *stream,
                                    const struct stream *store)
{
    if (!store->is_cell || store->segment || stream->is_store)
        return stream_whole(plan, stream);
    return interval_sweep(stream_first(stream), stream->affine.stride,
                          expr_offset(plan->iterations, -plan->beyond_trips));
}

static void test_pair(struct tester *tester, const struct stream *store, const struct stream *other)
{
    const struct affine *a = &store->affine, *b = &other->affine;
    const bool is_flat =
        !tester->lift->inners.count && expr_is(a->pitch, 0) && expr_is(b->pitch, 0);
    if (is_flat && a->stride == b->stride && a->stride->op == OP_CONSTANT && a->stride->number) {
        test_distance(tester, store, other);
        return;
    }
    expr is_aligned = is_flat ? follow_fixed_load(tester->plan, store, other) : NULL;
    if (is_aligned)
        require(tester, is_aligned, "two of its accesses partly overlap");
    if (is_aligned || lies_between(store, other) || (other->is_store && other < store))
        return;

    expr separate = store == other ? expr_truth(tester->lift->pool, false)
                                   : intervals_apart(stream_whole(tester->plan, store),
                                                     reach_beside(tester->plan, other, store));
    if (tester->lift->inners.count && meets_next_row(tester->lift, store, other))
        lift_refuse(tester->lift, "each iteration uses the row that its neighbour stores");
    if (expr_is(b->stride, 0) && a->pitch == b->pitch && !expr_is(a->pitch, 0))
        separate = expr_or(separate, side_by_side(tester->plan, store, other));
    expr same_stride = expr_compare(OP_EQ, a->stride, b->stride);
    if (!expr_is(a->stride, 0) && !expr_is(b->stride, 0) && !expr_is(same_stride, 0)) {
        expr lanes_apart =
            expr_or(intervals_within(stream_first(store), stream_first(other), a->stride),
                    columns_apart(tester, store, other));
        lanes_apart =
            expr_and(expr_and(same_stride, lanes_apart), keeps_own_order(tester, store, other));
        separate = expr_or(separate, lanes_apart);
    }
    require(tester, separate, "one iteration stores where another loads or stores");
}

/* An inner loop's cell meets other segments only through its load before and its store after. */
static bool are_concurrent(const struct stream *a, const struct stream *b)
{
    if (a->is_ordered && b->is_ordered)
        return false;
    if (a == b)
        return !a->is_cell;
    return a->segment == b->segment || !((a->is_cell && a->segment) || (b->is_cell && b->segment));
}

static void check_range(struct tester *tester, struct range range)
{
    struct lift *lift = tester->lift;
    expr base = range.value, slope;
    expr_list counters = {0};
    expr_collect(base, OP_ITERATION, &counters);
    expr_collect(base, OP_LANE, &counters);
    struct interval values = {number(tester, 0), number(tester, 0)};
    VECTOR_EACH(counter, &counters) {
        const bool to_exit = range.tests_exit && !(range.value->traits & VARIES_INNER);
        expr steps =
            expr_offset(tester->plan->iterations, to_exit ? -tester->plan->beyond_trips : -1);
        if ((*counter)->op == OP_LANE)
            steps = number(tester, lift->pim_lanes - 1);
        else if ((*counter)->number)
            steps = lift->inners.items[(*counter)->number / 2]->trips;
        if (expr_linear(base, *counter, &base, &slope))
            values = interval_sweep(values, slope, steps);
    }
    /* An end that is the 32-bit start itself is in range as it stands. */
    expr low = expr_add(base, values.low), high = expr_add(base, values.high);
    const char *otherwise = "a 32-bit index wraps round";
    if (low->op != OP_SEXT || !range.is_signed)
        require(tester, expr_at_most(OP_LT, number(tester, range.is_signed ? INT32_MIN : 0), low),
                otherwise);
    if (high->op != OP_SEXT)
        require(tester,
                expr_at_most(OP_LT, high, number(tester, range.is_signed ? INT32_MAX : UINT32_MAX)),
                otherwise);
}

static bool check_nest(struct tester *tester)
{
    struct lift *lift = tester->lift;
    if (lift->inners.count && lift->bails.count)
        return lift_refuse(lift, "it has both an inner loop and a square root that may set errno");
    VECTOR_EACH(inner, &lift->inners) {
        if (expr_varies((*inner)->trips))
            return lift_refuse(lift,
                               "its inner loop's length changes from one iteration to the next");
        require(tester, expr_compare(OP_ULT, (*inner)->trips, number(tester, INT32_MAX)),
                "its inner loop is too long");
    }
    return true;
}

static bool check_stream(struct tester *tester, const struct stream *stream)
{
    if (stream->is_store && expr_is(stream->affine.stride, 0) &&
        !(stream->is_cell && !stream->segment))
        return lift_refuse(tester->lift, "all its iterations store to the same places");
    /* Addresses that are never used may wrap round, which would fool the intervals. */
    VECTOR_EACH(member, &stream->members)
        if (!expr_is(member->access->condition, -1))
            for (int i = 0; i < 2; i++)
                require(tester,
                        expr_compare(OP_ULT,
                                     expr_abs(i ? stream->affine.pitch : stream->affine.stride),
                                     number(tester, INT32_MAX)),
                        "a stride is too long");
    return true;
}

bool plan_ranges(struct plan *plan)
{
    struct tester tester = {plan, plan->lift};
    VECTOR_EACH(range, &plan->lift->ranges)
        check_range(&tester, *range);
    return !plan->lift->refusal;
}

/* The streams take their 32-bit indices not to wrap round. */
static void assume_ranges(struct lift *lift)
{
    struct affine affine;
    VECTOR_EACH(access, &lift->accesses)
        if (affine_address(lift, access->address, access->segment, &affine))
            widen_indices(access->address, VARIES_ANYHOW, &lift->ranges);
}

bool plan_guard(struct plan *plan)
{
    struct lift *lift = plan->lift;
    struct tester tester = {plan, lift};
    stream_list streams = {0};
    if (!check_nest(&tester) || !find_streams(plan, &streams) || !check_irregular(plan, &streams))
        return false;
    VECTOR_EACH(stream, &streams)
        if (!check_stream(&tester, stream))
            return false;
    assume_ranges(lift);
    plan_ranges(plan);

    VECTOR_EACH(store, &streams)
        VECTOR_EACH(other, &streams)
            if (store->is_store && are_concurrent(store, other) && !lift->refusal)
                test_pair(&tester, store, other);
    conclude_distances(&tester);

    const expr_list *guard[] = {&lift->openings, &lift->assumptions, &plan->checks};
    for (size_t i = 0; i < COUNT_OF(guard); i++)
        VECTOR_EACH(condition, guard[i]) {
            if ((*condition)->traits & (VARIES_ANYHOW | NEEDS_VPU))
                lift_refuse(lift, "the shape of its work changes from one iteration to the next");
            else if (expr_is(*condition, 0))
                lift_refuse(lift, "its counter would wrap round or pass its bound");
        }
    return !lift->refusal &&
           (!lift->pool->exhausted || lift_refuse(lift, "its guard is too involved"));
}
