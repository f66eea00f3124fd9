/* The vector loop of one plan:

       for each size, if it fits:          -> the next size
           what no chunk changes
           chunk after chunk               -> out, if a lane bails
       out: fold the reductions

   Chunks run one at a time, or several at once in a kernel. A kernel that takes short chunks
   does all the work if the dependences let it. One for whole chunks only, which needs fewer
   registers for a reduction, runs between the first chunk and the last. */

#include "opt/emit/chunks.h"

#include "opt/emit/overlap.h"
#include "opt/emit/peel.h"

/* By this much its loads must run further ahead, to make up for the chunks that then run alone. */
#define WORTH_WHOLE 1.25

struct chunker {
    const struct vector_loop *loop;
    struct vectors *vectors;
    struct reductions *reductions;
    const struct kernel *kernel; /* or NULL */
    const struct peel *peel;     /* or NULL */
    expr step;
    const char *out;
};

/* The most lanes in a chunk. It holds whole iterations of the input, if it holds one. */
static expr chunk_lanes(const struct plan *plan, uint32_t lanes)
{
    if (lanes < plan->unroll || !plan->counted)
        return expr_like(plan->iterations, lanes);
    expr iterations = expr_like(plan->iterations, lanes / plan->unroll);
    return expr_scale(plan->limit ? umin(plan->limit, iterations) : iterations, plan->unroll);
}

expr up_to_cut(const struct plan *plan, expr done, expr lanes)
{
    VECTOR_EACH(cut, &plan->cuts)
        lanes = expr_offset(umin(expr_offset(lanes, -1), expr_sub(*cut, done)), 1);
    return lanes;
}

/* Those that are left, as far as the next cut. */
static expr lanes_ahead(const struct vector_loop *loop)
{
    return up_to_cut(loop->plan, loop->done, expr_sub(loop->total, loop->done));
}

static void emit_chunk(const struct chunker *chunker)
{
    const struct vector_loop *loop = chunker->loop;
    if (loop->plan->cuts.count)
        host_set(loop->host, loop->count, up_to_cut(loop->plan, loop->done, loop->count));
    emit_abreast(chunker->vectors, loop->total);
    emit_body(chunker->vectors, chunker->reductions, chunker->out);
    host_set(loop->host, loop->done, expr_add(loop->done, chunker->vectors->count));
}

static void emit_plainly(const struct chunker *chunker, const char *top)
{
    const struct vector_loop *loop = chunker->loop;
    struct host *host = loop->host;
    expr left = expr_sub(loop->total, loop->done);
    emit_chunk(chunker);
    if (loop->plan->counted) {
        host_jump_unless(host, expr_compare(OP_ULT, loop->done, loop->total), chunker->out);
        host_set(host, loop->count, umin(left, chunker->step));
        host_jump(host, "mp", top);
    } else {
        host_jump_unless(host, expr_compare(OP_ULT, left, chunker->step), top);
    }
}

static int64_t full_step(const struct vectors *vectors)
{
    const unsigned unroll = vectors->plan->unroll;
    return vectors->lanes < unroll ? vectors->lanes : vectors->lanes / unroll * unroll;
}

static const struct kernel *kernel_for(const struct chunker *chunker, bool is_whole)
{
    struct vectors *vectors = chunker->vectors;
    const struct pattern *pattern = pattern_record(vectors, chunker->reductions, is_whole);
    return pattern && vectors->widest <= chunker->loop->widest
               ? kernel_find(vectors->plan, pattern, vectors->lanes)
               : NULL;
}

static const struct kernel *choose_kernel(const struct chunker *chunker)
{
    const struct plan *plan = chunker->loop->plan;
    const int64_t step = full_step(chunker->vectors);
    expr total = chunker->loop->total;
    if (!plan->counted || plan->lift->inners.count ||
        (plan->options->unroll == 1 && !plan->options->pipelines) ||
        (total->op == OP_CONSTANT && total->number <= step) || !vector_may_wish(chunker->vectors))
        return NULL;
    const bool has_lasts = keeps_last_values(plan);
    const struct kernel *ragged = has_lasts ? NULL : kernel_for(chunker, false);
    const struct kernel *whole =
        (has_lasts || plan->accumulators.count) && step == chunker->vectors->lanes
            ? kernel_for(chunker, true)
            : NULL;
    return whole && (!ragged || whole->depth > ragged->depth * WORTH_WHOLE) ? whole : ragged;
}

/* The chunks that are under way together count as one. They may straddle one more iteration. */
static expr dependences_allow(const struct chunker *chunker)
{
    const struct plan *plan = chunker->loop->plan;
    const int64_t lanes =
        full_step(chunker->vectors) * chunker->kernel->window * chunker->kernel->groups;
    expr window = expr_like(plan->iterations, (lanes + plan->unroll - 1) / plan->unroll + 1);
    return plan->limit ? expr_at_most(OP_ULT, umin(plan->iterations, window), plan->limit)
                       : expr_truth(window->pool, true);
}

/* What the host computed on one path is not there where paths meet. */
static void join_at(struct host *host, const char *label)
{
    host_label(host, label);
    host_forget_level(host);
}

static void emit_ragged_kernel(const struct chunker *chunker, const char *next)
{
    const struct vector_loop *loop = chunker->loop;
    const struct kernel *kernel = chunker->kernel;
    struct host *host = loop->host;
    const char *alone = host_new_label(host);
    const uint32_t places = kernel->groups << kernel->alternates;
    expr left = lanes_ahead(loop);
    struct overlap overlap = {kernel, full_step(chunker->vectors), left, expr_like(left, 0),
                              .give_up = chunker->out};
    /* Merging the groups' accumulators is not worth it for less than a chunk each. */
    const int64_t least = overlap.step * (loop->plan->accumulators.count ? kernel->groups : 1);
    host_jump_unless(host, expr_compare(OP_ULT, expr_like(left, least), left), alone);
    host_jump_unless(host, dependences_allow(chunker), alone);
    if (chunker->peel) {
        host_jump_unless(host, expr_not(peel_needs_turn(chunker->peel)), alone);
        overlap.skew = peel_overlap_skew(chunker->peel, places, kernel->window * kernel->groups);
        overlap.is_skewed_far = places > 1;
    }
    emit_overlap(chunker->vectors, chunker->reductions, &overlap);
    host_jump(host, "mp", next);
    join_at(host, alone);
}

/* It leaves at least one lane, so that the last chunk is one that runs alone. */
static void emit_whole_kernel(const struct chunker *chunker, const char *top)
{
    const struct vector_loop *loop = chunker->loop;
    struct host *host = loop->host;
    const int64_t step = full_step(chunker->vectors);
    expr spare = expr_offset(lanes_ahead(loop), -1);
    expr lanes = expr_integer(OP_AND, spare, expr_like(spare, -step * chunker->kernel->groups));
    host_operand(host, lanes);
    host_jump_unless(host, expr_compare(OP_ULT, expr_like(lanes, step), lanes), top);
    host_jump_unless(host, dependences_allow(chunker), top);
    emit_overlap(chunker->vectors, chunker->reductions,
                 &(struct overlap){chunker->kernel, step, lanes, expr_like(lanes, 0),
                                   .give_up = chunker->out});
}

static void emit_shaped(const struct chunker *chunker, const char *top)
{
    const struct vector_loop *loop = chunker->loop;
    const struct kernel *kernel = chunker->kernel;
    struct host *host = loop->host;
    const char *next = host_new_label(host);
    if (kernel && !kernel->pattern->is_whole)
        emit_ragged_kernel(chunker, next);
    expr most = chunker->peel ? expr_sub(chunker->step, peel_skew(chunker->peel)) : chunker->step;
    host_set(host, loop->count, umin(expr_sub(loop->total, loop->done), most));
    emit_chunk(chunker);
    join_at(host, next);
    if (chunker->peel)
        peel_turn_accumulators(chunker->vectors, chunker->reductions, chunker->peel);
    host_jump_unless(host, expr_compare(OP_ULT, loop->done, loop->total), chunker->out);
    if (kernel && kernel->pattern->is_whole)
        emit_whole_kernel(chunker, top);
    host_jump(host, "mp", top);
}

static void emit_chunks(struct vector_loop *loop, struct vectors *vectors,
                        struct reductions *reductions)
{
    const struct plan *plan = loop->plan;
    struct host *host = loop->host;
    const char *top = host_new_label(host);
    struct chunker chunker = {loop, vectors, reductions, .step = chunk_lanes(plan, vectors->lanes),
                              .out = host_new_label(host)};
    struct peel peel;
    if (plan->counted) {
        /* No chunk is longer, so this count serves for what no chunk changes. */
        host_operand(host, chunker.step);
        host_set(host, loop->count, umin(loop->total, chunker.step));
        vectors->count = loop->count;
        vectors->count_register = (int)loop->count_register;
    }
    chunker.peel = peel_start(vectors, loop->total, &peel) ? &peel : NULL;
    chunker.kernel = choose_kernel(&chunker);

    host_switch(host, LEVEL_CHUNK);
    host_label(host, top);
    if (chunker.kernel || chunker.peel)
        emit_shaped(&chunker, top);
    else
        emit_plainly(&chunker, top);
    host_label(host, chunker.out);
    host_close_level(host);
}

static void emit_version(struct vector_loop *loop, uint32_t lanes)
{
    struct plan *plan = loop->plan;
    struct host *host = loop->host;
    struct vectors vectors = {host,
                              plan,
                              lanes,
                              PIM_NO_REGISTER,
                              loop->done,
                              expr_like(loop->done, lanes),
                              host->setting->first_register};
    struct reductions reductions;
    reductions_start(&vectors, &reductions);
    emit_chunks(loop, &vectors, &reductions);
    if (plan->bails.count)
        host_jump_unless(host, is_nonzero(loop->done), loop->skip);
    reductions_finish(&vectors, &reductions, loop->results);
    if (vectors.widest > loop->widest_found)
        loop->widest_found = vectors.widest;
}

/* Why the loop cannot have this many lanes; NULL if it can. */
static const char *objection_to(const struct plan *plan, uint32_t lanes)
{
    const struct lift *lift = plan->lift;
    if (lanes == 0)
        return "its lanes are wider than the vector size";
    if (lift->pim_isa &&
        (lanes == lift->pim_lanes || (lanes <= plan->unroll && plan->options->size != SIZE_FIXED)))
        return "it is that wide already";
    const bool divides =
        lanes < plan->unroll
            ? plan->unroll % lanes == 0 && !plan->accumulators.count && !plan->bails.count
            : lanes % plan->unroll == 0 ||
                  (plan->counted && !(lift->pim_isa && plan->accumulators.count));
    return divides ? NULL : "its iterations do not fit the vector size evenly";
}

void emit_vector_loop(struct vector_loop *loop)
{
    const struct plan *plan = loop->plan;
    struct host *host = loop->host;
    const char *end = host_new_label(host), *objection = "it is too short";
    expr room =
        plan->limit ? expr_scale(umin(plan->limit, plan->iterations), plan->unroll) : loop->total;
    expr fits = expr_truth(room->pool, false);
    bool has_version = false;
    host_operand(host, loop->total);
    host_set(host, loop->done, expr_like(loop->done, 0));
    for (size_t i = 0; i < plan->size_count && !expr_is(fits, -1); i++) {
        const uint32_t lanes = plan->sizes[i] / (loop->widest / 8);
        if (objection_to(plan, lanes)) {
            objection = objection_to(plan, lanes);
            continue;
        }
        fits = plan->counted ? expr_truth(room->pool, true)
                             : expr_at_most(OP_ULT, expr_like(room, lanes), room);
        if (expr_is(fits, 0))
            continue;
        const char *next = host_new_label(host);
        host_jump_unless(host, fits, next);
        const size_t known = host->bindings.count;
        emit_version(loop, lanes);
        host->bindings.count = known;
        loop->emitted->least_bytes = plan->sizes[i];
        if (plan->sizes[i] > loop->emitted->most_bytes)
            loop->emitted->most_bytes = plan->sizes[i];
        has_version = true;
        if (!expr_is(fits, -1)) {
            host_jump(host, "mp", end);
            host_label(host, next);
        }
    }
    if (!has_version)
        lift_refuse(host->lift, "%s", objection);
    if (!expr_is(fits, -1))
        host_jump(host, "mp", loop->skip);
    if (!plan->counted)
        host_label(host, end);
}
