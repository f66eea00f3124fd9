/* The shape of the code that goes in front of a loop:

           open a frame below the red zone
           the guard                           -> skip
           for each size, if it fits:          -> the next size
               what no chunk changes
               chunk after chunk               -> out, if a lane bails
           out: fold the reductions
           set the carried variables
           close the frame, and go to the exit if nothing is left
     skip: close the frame

   The frame's size and the widest lane are known only once it is written, so it
   is written again until it agrees with what was assumed. */

#include "opt/emit/vector.h"

#include "libisa/fat.h"

enum { MAX_DRAFTS = 6, FRAME_ALIGNMENT = 16 };

struct emitter {
    struct plan *plan;
    struct host host;
    struct emitted *emitted;
    unsigned widest, widest_found;
    expr total, done, count; /* in lanes */
    unsigned count_register;
    struct operand *results;
    const char *skip;
};

static const struct block *exit_block(const struct plan *plan)
{
    return plan->lift->outer.exits.items->to;
}

static uint16_t live_gprs(const struct plan *plan)
{
    return plan->lift->outer.loop->header->live_in.gprs |
           (plan->finishes ? exit_block(plan)->live_in.gprs : 0);
}

/* Only registers that a callee may clobber, so that the unwinder need not be told. */
static expr borrow_variable(struct emitter *emitter, unsigned *chosen)
{
    static const unsigned candidates[] = {X86_R11, X86_R10, X86_R9, X86_R8, X86_RDI, X86_RSI};
    struct host *host = &emitter->host;
    const unsigned taken[] = {host->borrowed | live_gprs(emitter->plan), host->borrowed};
    *chosen = X86_GPRS;
    for (size_t i = 0; *chosen == X86_GPRS; i++)
        if (!(taken[i / COUNT_OF(candidates)] >> candidates[i % COUNT_OF(candidates)] & 1))
            *chosen = candidates[i % COUNT_OF(candidates)];
    expr variable = expr_variable(&host->lift->pool, 64, VARIES_CHUNK);
    host_borrow(host, *chosen);
    host_bind(host, variable, gpr_operand(*chosen, 8));
    return variable;
}

static void require_all(struct emitter *emitter, const expr_list *conditions)
{
    VECTOR_EACH(condition, conditions)
        host_jump_unless(&emitter->host, *condition, emitter->skip);
}

/* Nothing is loaded here that the input would not load. So the tests that lead into the body
   come before the count, and so do the assumptions that lead into an inner loop. */
static void emit_guard(struct emitter *emitter)
{
    const struct plan *plan = emitter->plan;
    const struct lift *lift = plan->lift;
    struct host *host = &emitter->host;
    const bool assumes_first = lift->inners.count > 0;
    require_all(emitter, &lift->openings);
    if (assumes_first)
        require_all(emitter, &lift->assumptions);
    if (plan->iterations->op != OP_CONSTANT) {
        const struct operand place = host_reserve(host, 8);
        host_assign(host, place, expr_offset(lift->outer.trips, plan->beyond_trips));
        host_bind(host, plan->iterations, place);
    }
    expr most = expr_like(plan->iterations, INT32_MAX / plan->unroll);
    host_jump_unless(
        host, expr_at_most(OP_ULT, expr_like(most, plan->least_iterations), plan->iterations),
        emitter->skip);
    host_jump_unless(host, expr_compare(OP_ULT, plan->iterations, most), emitter->skip);
    if (!assumes_first)
        require_all(emitter, &lift->assumptions);
    require_all(emitter, &plan->checks);
}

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

static void emit_chunks(struct emitter *emitter, struct vectors *vectors,
                        struct reductions *reductions)
{
    const struct plan *plan = emitter->plan;
    struct host *host = &emitter->host;
    const char *top = host_new_label(host), *out = host_new_label(host);
    expr step = chunk_lanes(plan, vectors->lanes), left = expr_sub(emitter->total, emitter->done);
    if (plan->counted) {
        host_operand(host, step);
        host_set(host, emitter->count, umin(emitter->total, step));
        vectors->count = emitter->count;
        vectors->count_register = (int)emitter->count_register;
    }

    host_switch(host, LEVEL_CHUNK);
    host_label(host, top);
    VECTOR_EACH(cut, &plan->cuts)
        host_set(
            host, emitter->count,
            expr_offset(umin(expr_offset(emitter->count, -1), expr_sub(*cut, emitter->done)), 1));
    emit_body(vectors, reductions, out);
    host_set(host, emitter->done, expr_add(emitter->done, vectors->count));
    if (plan->counted) {
        host_jump_unless(host, expr_compare(OP_ULT, emitter->done, emitter->total), out);
        host_set(host, emitter->count, umin(left, step));
        host_jump(host, "mp", top);
    } else {
        host_jump_unless(host, expr_compare(OP_ULT, left, step), top);
    }
    host_label(host, out);
    host_close_level(host);
}

static void emit_version(struct emitter *emitter, uint32_t lanes)
{
    struct plan *plan = emitter->plan;
    struct host *host = &emitter->host;
    struct vectors vectors = {host,
                              plan,
                              lanes,
                              PIM_NO_REGISTER,
                              emitter->done,
                              expr_like(emitter->done, lanes),
                              host->setting->first_register};
    struct reductions reductions;
    reductions_start(&vectors, &reductions);
    emit_chunks(emitter, &vectors, &reductions);
    if (plan->bails.count)
        host_jump_unless(host,
                         expr_not(expr_compare(OP_EQ, emitter->done, expr_like(emitter->done, 0))),
                         emitter->skip);
    reductions_finish(&vectors, &reductions, emitter->results);
    if (vectors.widest > emitter->widest_found)
        emitter->widest_found = vectors.widest;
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

static void emit_versions(struct emitter *emitter)
{
    const struct plan *plan = emitter->plan;
    struct host *host = &emitter->host;
    const char *end = host_new_label(host), *objection = "it is too short";
    expr room = plan->limit ? expr_scale(umin(plan->limit, plan->iterations), plan->unroll)
                            : emitter->total;
    expr fits = expr_truth(room->pool, false);
    for (size_t i = 0; i < plan->size_count && !expr_is(fits, -1); i++) {
        const uint32_t lanes = plan->sizes[i] / (emitter->widest / 8);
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
        emit_version(emitter, lanes);
        host->bindings.count = known;
        emitter->emitted->least_bytes = plan->sizes[i];
        if (!emitter->emitted->most_bytes)
            emitter->emitted->most_bytes = plan->sizes[i];
        if (!expr_is(fits, -1)) {
            host_jump(host, "mp", end);
            host_label(host, next);
        }
    }
    if (!emitter->emitted->most_bytes)
        lift_refuse(host->lift, "%s", objection);
    if (!expr_is(fits, -1))
        host_jump(host, "mp", emitter->skip);
    if (!plan->counted)
        host_label(host, end);
}

static void emit_ending(struct emitter *emitter)
{
    const struct plan *plan = emitter->plan;
    struct host *host = &emitter->host;
    const bool does_all = plan->counted && !plan->bails.count;
    expr iterations =
        does_all ? plan->iterations
                 : expr_integer(OP_UDIV, emitter->done, expr_like(emitter->done, plan->unroll));
    emit_carries(host, plan, iterations, emitter->results,
                 !plan->finishes ? plan->lift->outer.loop->header
                 : does_all      ? exit_block(plan)
                                 : NULL);
    if (plan->finishes) {
        if (!does_all)
            host_jump_unless(host, expr_compare(OP_EQ, emitter->done, emitter->total),
                             emitter->skip);
        host_close_frame(host, live_gprs(plan));
        host_jump(host, "mp", host->setting->exit_label);
        if (host->setting->cfi_follows_rsp)
            host_line(host, "\t.cfi_adjust_cfa_offset %d", (int)host->assumed.bytes);
    }
    host_label(host, emitter->skip);
    host_close_frame(host, plan->lift->outer.loop->header->live_in.gprs);
}

static void emit_draft(struct emitter *emitter)
{
    const struct plan *plan = emitter->plan;
    struct host *host = &emitter->host;
    unsigned done_register;
    for (enum level level = 0; level < LEVEL_COUNT; level++)
        host->code[level].arena = host->lift->arena;
    for (unsigned gpr = X86_RAX; gpr <= X86_RDX; gpr++)
        host_borrow(host, gpr);
    emitter->done = borrow_variable(emitter, &done_register);
    emitter->count = borrow_variable(emitter, &emitter->count_register);
    emitter->total = expr_scale(plan->iterations, plan->unroll);
    emitter->skip = host_new_label(host);
    emitter->results = ARENA_NEW(host->lift->arena, struct operand, plan->carries.count);
    for (size_t i = 0; i < plan->carries.count; i++)
        if (carry_needs_vpu(&plan->carries.items[i]))
            emitter->results[i] = host_reserve(host, 8);

    host_open_frame(host, live_gprs(plan));
    emit_guard(emitter);
    host_operand(host, emitter->total);
    host_set(host, emitter->done, expr_like(emitter->done, 0));
    emit_versions(emitter);
    emit_ending(emitter);
}

bool emit_loop(struct plan *plan, const struct setting *setting, struct emitted *emitted)
{
    struct frame frame = {0};
    unsigned widest = 32;
    VECTOR_EACH(store, &plan->stores)
        widest = store->store->bits > widest ? store->store->bits : widest;
    VECTOR_EACH(accumulator, &plan->accumulators) {
        if (plan->lift->pim_isa && !is_pim_slot(accumulator->owners[0]->variable->slot))
            return lift_refuse(plan->lift, "it also reduces into a host register");
        widest = accumulator->term->bits > widest ? accumulator->term->bits : widest;
    }

    for (int draft = 0; draft < MAX_DRAFTS && !plan->lift->refusal; draft++) {
        *emitted = (struct emitted){0};
        struct emitter emitter = {
            plan, {plan->lift, setting, .assumed = frame}, emitted, widest, widest};
        emit_draft(&emitter);
        struct frame found = emitter.host.actual;
        found.bytes = FAT_RED_ZONE_BYTES +
                      (found.bytes + FRAME_ALIGNMENT - 1) / FRAME_ALIGNMENT * FRAME_ALIGNMENT;
        emitted->text = text_string(&emitter.host.code[LEVEL_SETUP]);
        if (emitter.widest_found == widest && found.bytes == frame.bytes &&
            found.read == frame.read && found.written == frame.written)
            return !plan->lift->refusal;
        frame = found;
        widest = emitter.widest_found;
    }
    return lift_refuse(plan->lift, "its vector code does not settle");
}
