/* The vector loop of one plan:

       for each size, if it fits:          -> the next size
           what no chunk changes
           chunk after chunk               -> out, if a lane bails
       out: fold the reductions */

#include "opt/emit/chunks.h"

static expr umin(expr a, expr b)
{
    return expr_integer(OP_UMIN, a, b);
}

/* The most lanes in a chunk. It holds whole iterations of the input, if it holds one. */
static expr chunk_lanes(const struct plan *plan, uint32_t lanes)
{
    if (lanes < plan->unroll || !plan->counted)
        return expr_like(plan->iterations, lanes);
    expr iterations = expr_like(plan->iterations, lanes / plan->unroll);
    return expr_scale(plan->limit ? umin(plan->limit, iterations) : iterations, plan->unroll);
}

static void emit_chunks(struct vector_loop *loop, struct vectors *vectors,
                        struct reductions *reductions)
{
    const struct plan *plan = loop->plan;
    struct host *host = loop->host;
    const char *top = host_new_label(host), *out = host_new_label(host);
    expr step = chunk_lanes(plan, vectors->lanes), left = expr_sub(loop->total, loop->done);
    if (plan->counted) {
        host_operand(host, step);
        host_set(host, loop->count, umin(loop->total, step));
        vectors->count = loop->count;
        vectors->count_register = (int)loop->count_register;
    }

    host_switch(host, LEVEL_CHUNK);
    host_label(host, top);
    VECTOR_EACH(cut, &plan->cuts)
        host_set(host, loop->count,
                 expr_offset(umin(expr_offset(loop->count, -1), expr_sub(*cut, loop->done)), 1));
    emit_body(vectors, reductions, out);
    host_set(host, loop->done, expr_add(loop->done, vectors->count));
    if (plan->counted) {
        host_jump_unless(host, expr_compare(OP_ULT, loop->done, loop->total), out);
        host_set(host, loop->count, umin(left, step));
        host_jump(host, "mp", top);
    } else {
        host_jump_unless(host, expr_compare(OP_ULT, left, step), top);
    }
    host_label(host, out);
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
        host_jump_unless(host, expr_not(expr_compare(OP_EQ, loop->done, expr_like(loop->done, 0))),
                         loop->skip);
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
