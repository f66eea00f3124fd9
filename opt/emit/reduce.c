/* Reductions and last values. Each lane accumulates on its own from chunk to
   chunk, and only at the end are the lanes combined and the host made to wait. */

#include "opt/emit/vector.h"

enum { LEAST_POSTED = 8 };

static vreg filled(struct vectors *vectors, expr constant)
{
    return vector_emit(vectors, (struct operation){"broadcast_immediate", constant->bits,
                                                   .integer = constant->number});
}

/* Otherwise the last chunk's own registers still hold the answer. */
static bool needs_tracking(const struct plan *plan, const struct carry *carry)
{
    return carry->kind == CARRY_LAST && (plan->bails.count || !expr_is(carry->condition, -1));
}

void reductions_start(struct vectors *vectors, struct reductions *reductions)
{
    const struct plan *plan = vectors->plan;
    reductions->accumulators = ARENA_NEW(plan->lift->arena, vreg, plan->accumulators.count);
    reductions->lasts = ARENA_NEW(plan->lift->arena, struct last_value, plan->carries.count);
    for (size_t i = 0; i < plan->accumulators.count; i++) {
        const struct accumulator *accumulator = &plan->accumulators.items[i];
        reductions->accumulators[i] =
            filled(vectors, reduction_identity(accumulator->op, accumulator->term));
    }
    for (size_t i = 0; i < plan->carries.count; i++)
        if (needs_tracking(plan, &plan->carries.items[i])) {
            expr zero = expr_like(plan->carries.items[i].value, 0);
            reductions->lasts[i].value = filled(vectors, zero);
            reductions->lasts[i].when = filled(vectors, zero);
        }
}

/* Lanes past the count keep what they had. */
static void keep_where(struct vectors *vectors, expr condition, unsigned bits, vreg value,
                       vreg kept)
{
    const int count_register = vectors->count_register;
    vreg mask = filled(vectors, expr_constant(condition->pool, bits, -1));
    if (!expr_is(condition, -1))
        mask = vector_binary(vectors, "and", bits, mask, mask_of(vectors, condition, bits));
    vectors->count_register = PIM_NO_REGISTER;
    vector_emit(vectors, (struct operation){"select", bits, {mask, value, kept}, .result = &kept});
    vectors->count_register = count_register;
}

/* Did the input add each term by a fused multiply-add? */
static bool was_fused(const struct plan *plan, const struct accumulator *accumulator)
{
    for (unsigned copy = 0; copy < plan->copies; copy++) {
        const struct variable *variable = accumulator->owners[copy]->variable;
        expr link = variable->next;
        while (link->op == OP_FMADD || link->op == OP_FNMADD)
            link = link->args[2];
        if (link != variable->phi)
            return false;
    }
    return plan->options->policy != POLICY_PRIMO;
}

/* The instruction that adds this chunk's term to TOTAL, with its other sources computed. */
static struct operation accumulation(struct vectors *vectors, const struct accumulator *accumulator,
                                     vreg total)
{
    expr term = accumulator->term, negation = expr_integer(OP_XOR, term, expr_sign_bit(term));
    expr product = term->op == OP_FMUL ? term : negation;
    const char *fused = op_name(product == term ? OP_FMADD : OP_FNMADD);
    if (product->op == OP_FMUL && was_fused(vectors->plan, accumulator) &&
        vector_has(vectors, fused, term->bits)) {
        const vreg a = vector_of(vectors, product->args[0]);
        const vreg b = vector_of(vectors, product->args[1]);
        return (struct operation){fused, term->bits, {a, b, total}};
    }
    /* The total goes second, so that a minimum or maximum passes over a NaN. */
    return (struct operation){
        op_name(accumulator->op), term->bits, {vector_of(vectors, term), total}};
}

/* A term that a recorded chunk makes is zero past the count, which may leave a total as it is. */
static bool ignores_count(const struct vectors *vectors, const struct accumulator *accumulator)
{
    return vectors->recorder && accumulator->term->traits & VARIES_OUTER &&
           !op_is_float(accumulator->op) &&
           expr_is(reduction_identity(accumulator->op, accumulator->term), 0);
}

void reductions_update(struct vectors *vectors, struct reductions *reductions)
{
    const struct plan *plan = vectors->plan;
    struct expr_pool *pool = plan->lift->pool;
    const int count_register = vectors->count_register;
    for (size_t i = 0; i < plan->accumulators.count; i++) {
        const bool is_full = count_register == PIM_NO_REGISTER ||
                             ignores_count(vectors, &plan->accumulators.items[i]);
        const vreg total = reductions->accumulators[i];
        struct operation update = accumulation(vectors, &plan->accumulators.items[i], total);
        update.result = is_full ? &total : NULL;
        vectors->count_register = is_full ? PIM_NO_REGISTER : count_register;
        const vreg next = vector_emit(vectors, update);
        vectors->count_register = count_register;
        if (!is_full)
            keep_where(vectors, expr_truth(pool, true), update.bits, next, total);
    }
    for (size_t i = 0; i < plan->carries.count; i++) {
        const struct carry *carry = &plan->carries.items[i];
        if (carry->kind != CARRY_LAST)
            continue;
        const unsigned bits = carry->value->bits;
        const vreg value = vector_of(vectors, carry->value);
        if (!needs_tracking(plan, carry)) {
            reductions->lasts[i].value = value;
            continue;
        }
        const vreg when =
            vector_of(vectors, expr_offset(expr_resize(expr_iteration(pool, 0), bits), 1));
        keep_where(vectors, carry->condition, bits, value, reductions->lasts[i].value);
        keep_where(vectors, carry->condition, bits, when, reductions->lasts[i].when);
    }
}

/* The result is in lane 0 alone. */
static expr folded(struct vectors *vectors, enum op op, expr value)
{
    const char *does = arena_printf(value->pool->arena, "fold_%s", op_name(op));
    return vector_name(
        vectors, value->bits,
        vector_emit(vectors, (struct operation){does, value->bits, {vector_of(vectors, value)}}));
}

static void deliver(struct vectors *vectors, unsigned bits, vreg source, expr lane,
                    struct operand place)
{
    vector_extract(vectors, bits, source, lane);
    host_emit(vectors->host, "mov", sized(place, bits / 8), gpr_operand(X86_RAX, bits / 8));
}

/* Like deliver for lane 0, but the host waits only when it comes to read PLACE. */
static void post(struct vectors *vectors, unsigned bits, vreg source, struct operand place)
{
    const uint32_t lanes = vectors->lanes;
    vectors->lanes = 1;
    vector_emit(vectors, (struct operation){"store", bits, {source}, .memory = place});
    vectors->lanes = lanes;
}

/* Fetching each result leaves the VPUs idle between folds. Fetching them from memory costs one
   miss in all, which pays if there are many, as a vectorized reduction has. */
static bool posts_results(const struct plan *plan, unsigned bits)
{
    size_t results = 0;
    VECTOR_EACH(carry, &plan->carries)
        results += carry->kind == CARRY_REDUCTION;
    return results >= LEAST_POSTED && plan->options->policy != POLICY_PRIMO &&
           pim_has_size(plan->isa, bits / 8);
}

/* Which copy of the input's body a lane, or a whole PIM register's worth of lanes, stands for. */
static unsigned copy_in(const struct plan *plan, unsigned position)
{
    return plan->descends ? plan->copies - 1 - position : position;
}

expr reduction_total(struct vectors *vectors, const struct reductions *reductions,
                     const struct carry *carry)
{
    const struct plan *plan = vectors->plan;
    expr result = NULL, phi = carry->variable->phi;
    expr lane = expr_resize(expr_lane(phi->pool), phi->bits);
    expr position = expr_integer(OP_UREM, lane, expr_like(lane, plan->copies));
    for (size_t i = 0; i < plan->accumulators.count; i++) {
        expr mine = expr_truth(phi->pool, false);
        unsigned owned = 0;
        for (unsigned at = 0; at < plan->copies; at++)
            if (plan->accumulators.items[i].owners[copy_in(plan, at)] == carry) {
                mine = expr_or(mine, expr_compare(OP_EQ, position, expr_like(lane, at)));
                owned++;
            }
        if (owned == 0)
            continue;
        expr lanes = vector_name(vectors, phi->bits, reductions->accumulators[i]);
        if (owned < plan->copies)
            lanes = expr_select(mine, lanes, reduction_identity(carry->op, lanes));
        expr part = folded(vectors, carry->op, lanes);
        result = result ? expr_binary(carry->op, part, result) : part;
    }
    return result;
}

/* Lane 0 of VALUE, as an expression for the host. */
static expr fetched(struct vectors *vectors, expr value)
{
    expr variable = expr_variable(value->pool, value->bits, VARIES_CHUNK);
    const struct operand place = host_reserve(vectors->host, 8);
    deliver(vectors, value->bits, vector_of(vectors, value), expr_like(vectors->done, 0), place);
    host_bind(vectors->host, variable, place);
    return variable;
}

static expr differs(expr a, expr b)
{
    return expr_not(expr_compare(OP_EQ, a, b));
}

/* The input may never touch the cell, which need not even exist then. So it is loaded only if
   some lane has CONTRIBUTED to it, and stored only if that changes it. */
static void update_cell(struct vectors *vectors, const struct variable *variable, expr contributed,
                        expr result)
{
    struct host *host = vectors->host;
    const char *untouched = host_new_label(host);
    const size_t bindings = host->bindings.count, held = vectors->held.count;
    host_jump_unless(host, contributed, untouched);
    expr value = fetched(vectors, result);
    host_jump_unless(host, differs(value, variable->initial), untouched);
    const struct operand cell = host_address(host, variable->initial->args[0]);
    const struct operand rdx = gpr_operand(X86_RDX, value->bits / 8);
    host_assign(host, rdx, value);
    host_emit(host, "mov", cell, rdx);
    host_label(host, untouched);
    host->bindings.count = bindings;
    vectors->held.count = held;
}

static void deliver_reduction(struct vectors *vectors, const struct reductions *reductions,
                              const struct carry *carry, struct operand place)
{
    expr total = reduction_total(vectors, reductions, carry);
    expr result = expr_binary(carry->op, total, carry->variable->initial);
    if (is_seldom_stored(vectors->plan->lift, carry->variable))
        update_cell(vectors, carry->variable,
                    differs(fetched(vectors, total), reduction_identity(carry->op, total)), result);
    else if (posts_results(vectors->plan, result->bits))
        post(vectors, result->bits, vector_of(vectors, result), place);
    else
        deliver(vectors, result->bits, vector_of(vectors, result), expr_like(vectors->done, 0),
                place);
}

static void deliver_last(struct vectors *vectors, const struct carry *carry,
                         const struct last_value *last, struct operand place)
{
    const unsigned bits = carry->value->bits;
    expr first_lane = expr_like(vectors->done, 0);
    if (!needs_tracking(vectors->plan, carry)) {
        deliver(vectors, bits, last->value,
                vectors->plan->descends ? first_lane : expr_offset(vectors->count, -1), place);
        return;
    }
    expr when = vector_name(vectors, bits, last->when), zero = expr_like(when, 0);
    expr latest = fetched(vectors, folded(vectors, OP_UMAX, when));
    expr only = expr_select(expr_compare(OP_EQ, when, latest),
                            vector_name(vectors, bits, last->value), zero);
    expr found = folded(vectors, OP_OR, only), is_set = differs(latest, zero);
    if (is_seldom_stored(vectors->plan->lift, carry->variable))
        update_cell(vectors, carry->variable, is_set, found);
    else
        deliver(vectors, bits,
                vector_of(vectors, expr_select(is_set, found, carry->variable->initial)),
                first_lane, place);
}

/* A PIM register's lanes each keep their own total, so the wide one is halved down to them. */
static void reduce_into_pim(struct vectors *vectors, const struct accumulator *accumulator,
                            vreg total)
{
    const struct plan *plan = vectors->plan;
    const struct lift *lift = plan->lift;
    const char *does = op_name(accumulator->op);
    const unsigned bits = accumulator->term->bits;
    const uint32_t lanes = vectors->lanes;
    const struct operand buffer = host_reserve(vectors->host, lanes * bits / 8);
    struct operation load = {"load", bits, .memory = buffer};
    vector_emit(vectors, (struct operation){"store", bits, {total}, .memory = buffer});
    while (vectors->lanes > plan->unroll) {
        vectors->lanes /= 2;
        load.memory = buffer;
        const vreg low = vector_emit(vectors, load);
        load.memory = displaced(buffer, vectors->lanes * bits / 8);
        total = vector_binary(vectors, does, bits, low, vector_emit(vectors, load));
        vector_emit(vectors, (struct operation){"store", bits, {total}, .memory = buffer});
    }
    vectors->lanes = lift->pim_lanes;
    for (unsigned at = 0; at < plan->copies; at++) {
        const unsigned slot = accumulator->owners[copy_in(plan, at)]->variable->slot;
        const vreg *owner = &lift->pim_registers[slot - SLOT_PIM].name;
        load.memory = displaced(buffer, at * lift->pim_lanes * bits / 8);
        const vreg part = vector_emit(vectors, load);
        vector_emit(vectors, (struct operation){does, bits, {part, *owner}, .result = owner});
    }
    vectors->lanes = lanes;
}

void reductions_finish(struct vectors *vectors, const struct reductions *reductions,
                       const struct operand *results)
{
    const struct plan *plan = vectors->plan;
    vectors->held.count = 0; /* they were computed under a count */
    vectors->count_register = PIM_NO_REGISTER;
    for (size_t i = 0; plan->lift->pim_isa && i < plan->accumulators.count; i++)
        reduce_into_pim(vectors, &plan->accumulators.items[i], reductions->accumulators[i]);
    for (size_t i = 0; !plan->lift->pim_isa && i < plan->carries.count; i++) {
        const struct carry *carry = &plan->carries.items[i];
        if (carry->kind == CARRY_LAST)
            deliver_last(vectors, carry, &reductions->lasts[i], results[i]);
        else if (carry->kind == CARRY_REDUCTION)
            deliver_reduction(vectors, reductions, carry, results[i]);
    }
}
