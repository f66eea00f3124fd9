/* The code that goes in front of a loop, for one shape:

           open a frame below the red zone
           the guard                           -> skip
           the vector loop, or the parts, or round after round:
               what the guard could not check  -> out
               the parts
           out: set the carried variables
           close the frame, and go to the exit if nothing is left
     skip: close the frame

   The frame's size and the widest lanes are known only once it is written, so it
   is written again until it agrees with what was assumed. */

#include "opt/emit/chunks.h"

#include "libisa/fat.h"

enum { MAX_DRAFTS = 6, FRAME_ALIGNMENT = 16 };

struct emitter {
    const struct shape *shape;
    struct plan *plan; /* the shape's input */
    struct host host;
    struct vector_loop *loops; /* one for each part, or for the input */
    size_t loop_count;
    expr_list required;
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
    expr variable = expr_variable(host->lift->pool, 64, VARIES_CHUNK);
    host_borrow(host, *chosen);
    host_bind(host, variable, gpr_operand(*chosen, 8));
    return variable;
}

static bool changes_with_round(const struct emitter *emitter, expr value)
{
    expr round = emitter->shape->round;
    if (!round)
        return false;
    VECTOR_EACH(part, &emitter->shape->parts)
        if (expr_mentions((*part)->lift->outer.trips, round) &&
            expr_mentions(value, (*part)->iterations))
            return true;
    return expr_mentions(value, round);
}

/* A guard is written twice: before the rounds, and with what is left of it in each. */
struct guard {
    struct emitter *emitter;
    bool is_in_round;
    const char *otherwise;
};

static void require(struct guard guard, expr condition)
{
    struct emitter *emitter = guard.emitter;
    if (changes_with_round(emitter, condition) != guard.is_in_round ||
        (emitter->shape->parts.count && expr_list_has(&emitter->required, condition)))
        return;
    expr_list_add(&emitter->required, condition);
    host_jump_unless(&emitter->host, condition, guard.otherwise);
}

static void require_all(struct guard guard, const expr_list *conditions)
{
    VECTOR_EACH(condition, conditions)
        require(guard, *condition);
}

/* Nothing is loaded here that the input would not load. So the tests that lead into the body
   come before the count, and so do the assumptions that lead into an inner loop. */
static void emit_guard(struct guard guard, const struct plan *plan)
{
    const struct lift *lift = plan->lift;
    struct host *host = &guard.emitter->host;
    const bool assumes_first = lift->outer.loop->children.count > 0 || plan != guard.emitter->plan;
    expr count = expr_offset(lift->outer.trips, plan->beyond_trips);
    require_all(guard, &lift->openings);
    if (assumes_first)
        require_all(guard, &lift->assumptions);
    if (plan->iterations->op != OP_CONSTANT &&
        changes_with_round(guard.emitter, count) == guard.is_in_round) {
        const struct operand place = host_reserve(host, 8);
        host_assign(host, place, count);
        host_bind(host, plan->iterations, place);
    }
    expr most = expr_like(plan->iterations, INT32_MAX / plan->unroll);
    require(guard, expr_at_most(OP_ULT, expr_like(most, plan->least_iterations), plan->iterations));
    require(guard, expr_compare(OP_ULT, plan->iterations, most));
    if (!assumes_first)
        require_all(guard, &lift->assumptions);
    require_all(guard, &plan->checks);
}

static void emit_guards(struct guard guard)
{
    emit_guard(guard, guard.emitter->plan);
    VECTOR_EACH(part, &guard.emitter->shape->parts)
        if (!guard.emitter->shape->rows)
            emit_guard(guard, *part);
}

static void emit_loops(struct emitter *emitter)
{
    struct host *host = &emitter->host;
    struct lift *input = host->lift;
    for (size_t i = 0; i < emitter->loop_count && !input->refusal; i++) {
        host->lift = emitter->loops[i].plan->lift;
        emit_vector_loop(&emitter->loops[i]);
        input->refusal = host->lift->refusal;
        host->lift = input;
    }
}

static void emit_rounds(struct emitter *emitter)
{
    struct host *host = &emitter->host;
    expr round = emitter->shape->round, next = expr_offset(round, emitter->shape->round_step);
    const char *top = host_new_label(host), *out = host_new_label(host);
    const struct operand place = host_reserve(host, 8);
    host_bind(host, round, place);
    host_assign(host, place, expr_like(round, 0));
    const size_t known = host->bindings.count;
    host_label(host, top);
    emit_guards((struct guard){emitter, true, out});
    emit_loops(emitter);
    host->bindings.count = known;
    host_set(host, round, next);
    host_jump_unless(host, expr_compare(OP_ULT, emitter->plan->iterations, next), top);
    host_label(host, out);
    host->bindings.count = known;
    host_jump_unless(host, is_nonzero(round), emitter->skip);
}

/* How many iterations of the input have been done, and whether that is all. */
static expr iterations_done(const struct emitter *emitter, expr *is_all)
{
    const struct plan *plan = emitter->plan;
    const struct vector_loop *loop = emitter->loops;
    expr round = emitter->shape->round;
    *is_all = expr_truth(plan->lift->pool, true);
    if (round) {
        *is_all = expr_compare(OP_EQ, round, plan->iterations);
        return round;
    }
    if (emitter->shape->parts.count || (plan->counted && !plan->bails.count))
        return plan->iterations;
    *is_all = expr_compare(OP_EQ, loop->done, loop->total);
    return expr_integer(OP_UDIV, loop->done, expr_like(loop->done, plan->unroll));
}

static void emit_ending(struct emitter *emitter)
{
    const struct plan *plan = emitter->plan;
    struct host *host = &emitter->host;
    expr is_all, iterations = iterations_done(emitter, &is_all);
    emit_carries(host, plan, iterations, emitter->loops->results,
                 !plan->finishes       ? plan->lift->outer.loop->header
                 : expr_is(is_all, -1) ? exit_block(plan)
                                       : NULL);
    if (plan->finishes) {
        host_jump_unless(host, is_all, emitter->skip);
        host_leave_frame(host, live_gprs(plan), host->setting->exit_label);
    }
    host_label(host, emitter->skip);
    host_close_frame(host, plan->lift->outer.loop->header->live_in.gprs);
}

static void prepare_loops(struct emitter *emitter, struct emitted *emitted)
{
    struct host *host = &emitter->host;
    unsigned done_register, count_register;
    expr done = borrow_variable(emitter, &done_register);
    expr count = borrow_variable(emitter, &count_register);
    for (size_t i = 0; i < emitter->loop_count; i++) {
        struct vector_loop *loop = &emitter->loops[i];
        struct plan *plan = loop->plan;
        *loop = (struct vector_loop){
            .plan = plan,
            .host = host,
            .emitted = emitted,
            .widest = loop->widest_found,
            .widest_found = loop->widest_found,
            .total = expr_scale(plan->iterations, plan->unroll),
            .done = done,
            .count = count,
            .count_register = count_register,
            .results = ARENA_NEW(host->lift->arena, struct operand, plan->carries.count),
            .skip = emitter->skip};
        for (size_t j = 0; j < plan->carries.count; j++)
            if (carry_needs_vpu(&plan->carries.items[j]))
                loop->results[j] = host_reserve(host, 8);
    }
}

static void emit_draft(struct emitter *emitter, struct emitted *emitted)
{
    struct host *host = &emitter->host;
    for (enum level level = 0; level < LEVEL_COUNT; level++)
        host->code[level].arena = host->lift->arena;
    for (unsigned gpr = X86_RAX; gpr <= X86_RDX; gpr++)
        host_borrow(host, gpr);
    emitter->skip = host_new_label(host);
    prepare_loops(emitter, emitted);

    host_open_frame(host, live_gprs(emitter->plan));
    emit_guards((struct guard){emitter, false, emitter->skip});
    if (emitter->shape->rows)
        emit_rows(emitter->shape, emitter->loops);
    else if (emitter->shape->round)
        emit_rounds(emitter);
    else
        emit_loops(emitter);
    emit_ending(emitter);
}

/* A first guess at the widest lane. */
static unsigned widest_result(const struct plan *plan)
{
    unsigned widest = 32;
    VECTOR_EACH(store, &plan->stores)
        widest = store->store->bits > widest ? store->store->bits : widest;
    VECTOR_EACH(accumulator, &plan->accumulators) {
        if (plan->lift->pim_isa && !is_pim_slot(accumulator->owners[0]->variable->slot))
            lift_refuse(plan->lift, "it also reduces into a host register");
        widest = accumulator->term->bits > widest ? accumulator->term->bits : widest;
    }
    return widest;
}

static bool is_settled(const struct emitter *emitter, struct frame found)
{
    const struct frame assumed = emitter->host.assumed;
    for (size_t i = 0; i < emitter->loop_count; i++)
        if (emitter->loops[i].widest != emitter->loops[i].widest_found)
            return false;
    return found.bytes == assumed.bytes && found.read == assumed.read &&
           found.written == assumed.written;
}

bool emit_shape(const struct shape *shape, const struct setting *setting, struct emitted *emitted)
{
    struct lift *lift = shape->input->lift;
    const size_t count = shape->parts.count ? shape->parts.count : 1;
    struct vector_loop *loops = ARENA_NEW(lift->arena, struct vector_loop, count);
    for (size_t i = 0; i < count; i++) {
        loops[i].plan = shape->parts.count ? shape->parts.items[i] : shape->input;
        loops[i].widest_found = widest_result(loops[i].plan);
    }

    struct frame frame = {0};
    for (int draft = 0; draft < MAX_DRAFTS && !lift->refusal; draft++) {
        struct emitter emitter = {
            shape, shape->input, {lift, setting, .assumed = frame}, loops, count};
        *emitted = (struct emitted){0};
        emit_draft(&emitter, emitted);
        frame = emitter.host.actual;
        frame.bytes = FAT_RED_ZONE_BYTES +
                      (frame.bytes + FRAME_ALIGNMENT - 1) / FRAME_ALIGNMENT * FRAME_ALIGNMENT;
        emitted->text = text_string(&emitter.host.code[LEVEL_SETUP]);
        if (is_settled(&emitter, frame))
            return !lift->refusal;
    }
    return lift_refuse(lift, "its vector code does not settle");
}
