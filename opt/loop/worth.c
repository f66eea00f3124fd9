/* Whether offloading pays, under --offload=auto.

   The host is quick on data in its caches, and handing that data to the cube costs
   write-backs. So a loop goes only if its data is unlikely to be there: if it or
   its nest covers half of the last cache. A row of a nest must wait for the row
   before it, which makes it dearer, so its nest must cover the whole cache. The count is known
   only at run time, so the answer is a least number of iterations for the guard. */

#include "opt/loop/stream.h"

enum {
    LINE_BYTES = 64,
    BYTES_PER_WAIT = 8192, /* the host streams about this much while one result is fetched */
    LEAST_VAULTS = 8       /* fewer than this, each fetching single elements, lose to the host */
};

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Of the cache, for each step. */
static int64_t bytes_taken(const struct stream *stream, expr step)
{
    const int64_t span = stream->high - stream->low, most = span > LINE_BYTES ? span : LINE_BYTES;
    return step->op == OP_CONSTANT ? smaller(expr_abs(step)->number, most) : most;
}

static bool repeats_earlier(const stream_list *streams, const struct stream *stream)
{
    for (const struct stream *earlier = streams->items; earlier < stream; earlier++)
        if (earlier->affine.base == stream->affine.base && earlier->low == stream->low &&
            earlier->affine.stride == stream->affine.stride &&
            earlier->affine.pitch == stream->affine.pitch)
            return true;
    return false;
}

static bool moves_with_parent(struct lift *lift, const struct stream *stream)
{
    bool moves = stream->affine.base->traits & HAS_LOAD && lift->outer.loop->parent;
    for (unsigned gpr = 0; gpr < X86_GPRS; gpr++)
        moves |= lift->moving_gprs >> gpr & 1 &&
                 expr_mentions(stream->affine.base, entry_value(lift, SLOT_GPR + gpr));
    return moves;
}

static void demand(struct plan *plan, expr condition, const char *otherwise)
{
    if (expr_is(condition, 0))
        lift_refuse(plan->lift, "%s; --offload=always takes it", otherwise);
    expr_list_add(&plan->checks, condition);
}

/* A stride that is a multiple of a large power of two keeps to a few vaults. */
static void demand_spread(struct plan *plan, const struct pim_machine *machine, expr stride)
{
    const int64_t period = (int64_t)machine->vaults * machine->block_bytes * 2 / LEAST_VAULTS;
    if (expr_is(stride, 0) || machine->vaults < LEAST_VAULTS)
        return;
    expr residue =
        expr_integer(OP_UREM, expr_abs(stride), expr_like(stride, period * plan->unroll));
    demand(plan, expr_not(expr_compare(OP_EQ, residue, expr_like(stride, 0))),
           "its stride keeps to a few vaults");
}

/* How often the host must stop for a result after the vector loop. */
static int64_t waits_of(const struct plan *plan)
{
    int64_t waits = 0;
    VECTOR_EACH(carry, &plan->carries)
        waits += carry_needs_vpu(carry);
    return waits;
}

/* Not knowing the loop around it, we take a row to be one of as many rows as it has
   elements, and all its loads to be from one array, as a stencil's are. */
static void weigh_row(struct plan *plan, const stream_list *streams, int64_t enough)
{
    int64_t own = 0, moving[2] = {0};
    VECTOR_EACH(stream, streams) {
        const int64_t bytes =
            repeats_earlier(streams, stream) ? 0 : bytes_taken(stream, stream->affine.stride);
        own += bytes;
        const int64_t used = smaller(bytes, (stream->high - stream->low) * plan->unroll);
        if (moves_with_parent(plan->lift, stream) && used > moving[stream->is_store])
            moving[stream->is_store] = used;
    }
    if (own == 0)
        own = 1; /* pure arithmetic pays only over a great many iterations */
    int64_t least = (enough + own - 1) / own, side = 1;
    const int64_t row = (moving[0] + moving[1]) * plan->unroll;
    while (row && side < least && side * side * row < 2 * enough)
        side += 1 + side / 64;
    if (row)
        least = smaller(least, side);
    const int64_t to_pay_for_waits = waits_of(plan) * BYTES_PER_WAIT / own;
    least = least > to_pay_for_waits ? least : to_pay_for_waits;
    if (least > plan->least_iterations)
        plan->least_iterations = least;
    if (plan->iterations->op == OP_CONSTANT)
        demand(plan, expr_truth(plan->lift->pool, plan->iterations->number >= least),
               "its data would stay in the host's caches");
}

static void weigh_nest(struct plan *plan, const stream_list *streams,
                       const struct pim_machine *machine, int64_t enough)
{
    expr bytes = expr_like(plan->iterations, 0);
    int64_t lane_bytes = LINE_BYTES;
    VECTOR_EACH(stream, streams) {
        const struct affine *affine = &stream->affine;
        if (expr_is(affine->stride, 0) || repeats_earlier(streams, stream))
            continue;
        if (expr_is(affine->pitch, 0)) {
            bytes = expr_offset(bytes, bytes_taken(stream, affine->stride));
            continue;
        }
        const int64_t across = bytes_taken(stream, affine->stride),
                      down = bytes_taken(stream, affine->pitch);
        /* Walking down a column, the host fetches a whole line for each element. */
        bytes = expr_add(bytes, expr_scale(expr_offset(stream->pitches, 1), down));
        lane_bytes = smaller(lane_bytes, smaller(across, down));
    }
    plan->least_iterations = LEAST_VAULTS * (int64_t)machine->block_bytes / lane_bytes;
    expr is_wide = expr_at_most(OP_LT, expr_like(bytes, plan->least_iterations), plan->iterations);
    expr is_large =
        expr_at_most(OP_LT, expr_like(bytes, enough), expr_mul(bytes, plan->iterations));
    if (plan->iterations->op == OP_CONSTANT)
        demand(plan, is_wide, "it has too few iterations to fill the vaults");
    demand(plan, is_large, "its data would stay in the host's caches");
}

bool plan_worth(struct plan *plan)
{
    struct lift *lift = plan->lift;
    const struct opt_options *options = plan->options;
    const struct pim_machine *machine = &options->assemble.target->machine;
    if (lift->pim_isa || options->offload != OFFLOAD_AUTO || options->policy == POLICY_PRIMO)
        return true;

    const int64_t enough = (int64_t)machine->host.l3.kib * 1024 / 2;
    stream_list streams = {0};
    if (!find_streams(plan, &streams))
        return false;
    VECTOR_EACH(stream, &streams)
        demand_spread(plan, machine, stream->affine.stride);
    if (lift->inners.count)
        weigh_nest(plan, &streams, machine, enough);
    else
        weigh_row(plan, &streams, enough);
    plan->weighs_work = plan->iterations->op != OP_CONSTANT;
    return !lift->refusal;
}
