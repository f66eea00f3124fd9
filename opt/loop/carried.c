/* Values that pass from one iteration to the next.

   Lanes run side by side, so no store or test may depend on one. But one that is
   only wanted afterwards can be had: as a reduction, or as the last of its values. */

#include "opt/loop/plan.h"

enum { MAX_PEELS = 4096 };

struct peeling {
    expr phi;
    enum op op; /* OP_CONSTANT until one is met */
    int budget;
};

expr reduction_identity(enum op op, expr model)
{
    const bool wide = model->bits == 64;
    expr infinity = expr_like(model, wide ? INT64_C(0x7ff0000000000000) : 0x7f800000);
    switch (op) {
    case OP_MUL:
        return expr_like(model, 1);
    case OP_AND:
    case OP_UMIN:
        return expr_like(model, -1);
    case OP_MIN:
        return expr_complement(expr_sign_bit(model));
    case OP_MAX:
    case OP_FADD: /* negative zero, which unlike zero changes nothing */
        return expr_sign_bit(model);
    case OP_FMUL:
        return expr_like(model, wide ? INT64_C(0x3ff0000000000000) : 0x3f800000);
    case OP_FMIN:
        return infinity;
    case OP_FMAX:
        return expr_integer(OP_OR, infinity, expr_sign_bit(model));
    default:
        return expr_like(model, 0);
    }
}

static bool peel(struct peeling *peeling, expr chain, expr_list *terms);

/* CHAIN continues the reduction, and TERM joins it by OP. */
static bool peel_link(struct peeling *peeling, enum op op, expr chain, expr term, expr_list *terms)
{
    if (expr_mentions(term, peeling->phi) || (peeling->op != OP_CONSTANT && peeling->op != op))
        return false;
    peeling->op = op;
    VECTOR_PUSH(term->pool->arena, terms, term);
    return !chain || peel(peeling, chain, terms);
}

static bool peel_either(struct peeling *peeling, enum op op, expr a, expr b, expr_list *terms)
{
    return expr_mentions(a, peeling->phi) ? peel_link(peeling, op, a, b, terms)
                                          : peel_link(peeling, op, b, a, terms);
}

static bool peel_sum(struct peeling *peeling, expr sum, expr_list *terms)
{
    expr chain = NULL;
    if (sum->count == 1 && sum->number == 0)
        return peel_link(peeling, OP_MUL, sum->args[0], expr_like(sum, sum->coefficients[0]),
                         terms);
    if (sum->number && !peel_link(peeling, OP_SUM, NULL, expr_like(sum, sum->number), terms))
        return false;
    for (size_t i = 0; i < sum->count; i++) {
        expr term = expr_scale(sum->args[i], sum->coefficients[i]);
        if (!chain && term == sum->args[i] && expr_mentions(term, peeling->phi))
            chain = term;
        else if (!peel_link(peeling, OP_SUM, NULL, term, terms))
            return false;
    }
    return chain && peel(peeling, chain, terms);
}

static bool take(expr_list *list, expr item)
{
    VECTOR_EACH(other, list)
        if (*other == item) {
            *other = list->items[--list->count];
            return true;
        }
    return false;
}

/* A term that only one arm has counts as the identity in the other. */
static bool peel_select(struct peeling *peeling, expr select, expr_list *terms)
{
    expr condition = select->args[0], yes = select->args[1], no = select->args[2];
    if (expr_mentions(condition, peeling->phi)) {
        bool negated;
        expr test = expr_comparison(condition, &negated);
        if (!test || (test->op != OP_FLT && test->op != OP_FLE))
            return false;
        const bool keeps_less = test->args[0] == yes && test->args[1] == no;
        return (keeps_less || (test->args[0] == no && test->args[1] == yes)) &&
               peel_either(peeling, keeps_less ? OP_FMIN : OP_FMAX, yes, no, terms);
    }

    expr_list if_so = {0}, if_not = {0};
    if (!peel(peeling, yes, &if_so) || !peel(peeling, no, &if_not))
        return false;
    struct arena *arena = select->pool->arena;
    expr identity = reduction_identity(peeling->op, select);
    VECTOR_EACH(term, &if_so)
        VECTOR_PUSH(arena, terms,
                    take(&if_not, *term) ? *term : expr_select(condition, *term, identity));
    VECTOR_EACH(term, &if_not)
        VECTOR_PUSH(arena, terms, expr_select(condition, identity, *term));
    return true;
}

static expr negated_float(expr value)
{
    return expr_integer(OP_XOR, value, expr_sign_bit(value));
}

static bool peel(struct peeling *peeling, expr chain, expr_list *terms)
{
    if (chain == peeling->phi || --peeling->budget < 0)
        return chain == peeling->phi;
    const expr *args = chain->args;
    switch (chain->op) {
    case OP_SUM:
        return peel_sum(peeling, chain, terms);
    case OP_SELECT:
        return peel_select(peeling, chain, terms);
    case OP_FSUB:
        return peel_link(peeling, OP_FADD, args[0], negated_float(args[1]), terms);
    case OP_FMADD:
    case OP_FNMADD: {
        expr product = expr_binary(OP_FMUL, args[0], args[1]);
        return peel_link(peeling, OP_FADD, args[2],
                         chain->op == OP_FMADD ? product : negated_float(product), terms);
    }
    case OP_MUL:
    case OP_MIN:
    case OP_MAX:
    case OP_UMIN:
    case OP_UMAX:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_FADD:
    case OP_FMUL:
    case OP_FMIN:
    case OP_FMAX:
        return chain->count == 2 && peel_either(peeling, chain->op, args[0], args[1], terms);
    default:
        return false;
    }
}

/* Sees NEXT as "if CONDITION then VALUE, else unchanged". */
static bool as_assignment(expr next, expr phi, expr *condition, expr *value, int depth)
{
    *condition = expr_truth(next->pool, next != phi);
    *value = next == phi ? NULL : next;
    if (next == phi || !expr_mentions(next, phi))
        return true;
    expr conditions[2], values[2];
    if (depth == 0 || next->op != OP_SELECT || expr_mentions(next->args[0], phi) ||
        !as_assignment(next->args[1], phi, &conditions[0], &values[0], depth - 1) ||
        !as_assignment(next->args[2], phi, &conditions[1], &values[1], depth - 1))
        return false;
    *condition = expr_select(next->args[0], conditions[0], conditions[1]);
    *value = values[0] && values[1] ? expr_select(next->args[0], values[0], values[1])
                                    : values[values[0] ? 0 : 1];
    return true;
}

/* Does it depend on a variable of the outer loop, without going round that loop? */
static const struct variable *carried_into(const struct lift *lift, expr value)
{
    expr_list phis = {0};
    phis_of_nest(lift, &(struct body){0}, &(expr_list){&value, 1}, &phis);
    VECTOR_EACH(phi, &phis)
        if (variable_of(&lift->outer, *phi))
            return variable_of(&lift->outer, *phi);
    return NULL;
}

static bool refuse_recurrence(struct lift *lift, const struct variable *variable)
{
    lift->is_tangled = true;
    return lift_refuse(lift, "%s carries a value from each iteration into the next",
                       slot_name(lift, variable->slot));
}

bool plan_reduction(struct plan *plan, struct carry *carry)
{
    struct lift *lift = plan->lift;
    struct peeling peeling = {carry->variable->phi, OP_CONSTANT, MAX_PEELS};
    if (!peel(&peeling, carry->variable->next, &carry->terms))
        return refuse_recurrence(lift, carry->variable);
    VECTOR_EACH(term, &carry->terms)
        if (carried_into(lift, *term))
            return refuse_recurrence(lift, carried_into(lift, *term));
    carry->kind = CARRY_REDUCTION;
    carry->op = peeling.op;
    return !op_is_float(carry->op) || plan->options->reassociate ||
           lift_refuse(
               lift, "its floating-point reduction would be reordered; --reassociate allows that");
}

/* The variable's value in terms of the iteration, where it only trails such values; else NULL. */
static expr formula_for(struct lift *lift, const struct variable *variable, int depth)
{
    expr_list phis = {0};
    expr next = variable->next, iteration = expr_iteration(lift->pool, 0);
    expr_collect(next, OP_PHI, &phis);
    VECTOR_EACH(phi, &phis) {
        const struct variable *other = variable_of(&lift->outer, *phi);
        expr formula =
            other && other != variable && depth > 0 ? formula_for(lift, other, depth - 1) : NULL;
        if (!formula)
            return NULL;
        expr is_first = expr_compare(OP_EQ, iteration, expr_like(iteration, 0));
        next = expr_substitute(next, *phi, expr_select(is_first, other->initial, formula));
    }
    if (!has_closed_form(next, 0) || next->traits & NEEDS_VPU)
        return NULL;
    return expr_substitute(next, iteration, expr_offset(iteration, -1));
}

static bool classify(struct plan *plan, struct carry *carry)
{
    struct lift *lift = plan->lift;
    const struct variable *variable = carry->variable;
    if (!is_pim_slot(variable->slot) && (carry->value = formula_for(lift, variable, 3)))
        return true;
    VECTOR_EACH(other, &lift->outer.variables)
        if (other != variable && !other->closed && other->next == variable->next &&
            expr_mentions(other->next, other->phi) && !is_pim_slot(variable->slot) &&
            !is_seldom_stored(lift, other)) {
            carry->kind = CARRY_COPY;
            carry->original = other;
            return !expr_mentions(variable->next, variable->phi) ||
                   refuse_recurrence(lift, variable);
        }
    if (!as_assignment(variable->next, variable->phi, &carry->condition, &carry->value, 8) ||
        !carry->value)
        return plan_reduction(plan, carry);

    expr both = expr_select(carry->condition, carry->value, expr_complement(carry->value));
    if (carried_into(lift, both) || is_pim_slot(variable->slot))
        return refuse_recurrence(lift, variable);
    carry->kind = CARRY_LAST;
    return true;
}

bool keeps_last_values(const struct plan *plan)
{
    VECTOR_EACH(carry, &plan->carries)
        if (carry->kind == CARRY_LAST)
            return true;
    return false;
}

bool carry_needs_vpu(const struct carry *carry)
{
    return carry->kind == CARRY_REDUCTION || carry->kind == CARRY_LAST;
}

bool is_live_at(const struct block *block, const struct variable *variable)
{
    if (variable->slot >= SLOT_PIM || !block)
        return true;
    const unsigned halves = slot_halves(&block->live_in, variable->slot);
    return variable->phi->bits == 64 ? halves != 0 : halves >> variable->half & 1;
}

/* What the iterations that are left to the host can pass on to the code after the loop. */
static void add_exit_values(const struct plan *plan, expr_list *roots)
{
    const struct lift *lift = plan->lift;
    expr_list values = {0}, phis = {0};
    VECTOR_EACH(exit, &lift->outer.exits)
        VECTOR_EACH(variable, &lift->outer.variables)
            if (exit->state && is_live_at(exit->to, variable))
                VECTOR_PUSH(lift->arena, &values, variable_part(exit->state, variable));
    if (plan->beyond_trips == 0) {
        *roots = values;
        return;
    }
    /* A whole iteration runs first, so these start from what it computes. */
    phis_of_nest(lift, &(struct body){0}, &values, &phis);
    VECTOR_EACH(phi, &phis)
        if (variable_of(&lift->outer, *phi))
            VECTOR_PUSH(lift->arena, roots, variable_of(&lift->outer, *phi)->next);
}

static void choose_iterations(struct plan *plan)
{
    const struct body *outer = &plan->lift->outer;
    plan->beyond_trips = plan->finishes;
    VECTOR_EACH(exit, &outer->exits)
        if (exit->state && !exit->is_last)
            plan->beyond_trips = -1;
    expr count = expr_offset(outer->trips, plan->beyond_trips);
    plan->iterations = count->op == OP_CONSTANT ? count : expr_variable(plan->lift->pool, 64, 0);
}

/* An iteration that is left to the host may gather from a cell, which no guard can foresee. It
   must then find the cell up to date. */
static bool may_reach_cells(struct lift *lift)
{
    struct affine affine;
    VECTOR_EACH(access, &lift->accesses)
        if (lift->cell_count && !access->value &&
            !affine_address(lift, access->address, access->segment, &affine))
            return true;
    return false;
}

/* Setting a vector register clears its upper part if the loop does, and nothing else would. */
static bool check_upper_parts(const struct plan *plan, const struct block *after)
{
    uint32_t unset = UINT32_MAX;
    VECTOR_EACH(carry, &plan->carries) {
        const struct variable *variable = carry->variable;
        if (variable->slot >= SLOT_VECTOR && variable->slot < SLOT_PIM &&
            variable->closed != variable->initial && is_live_at(after, variable))
            unset &= ~(UINT32_C(1) << (variable->slot - SLOT_VECTOR) / SLOTS_PER_VECTOR);
    }
    return !clears_live_upper_part(plan->lift, after, unset) ||
           lift_refuse(plan->lift, "it clears the upper part of a vector that it does not set");
}

bool plan_carries(struct plan *plan)
{
    struct lift *lift = plan->lift;
    const struct body *outer = &lift->outer;
    expr_list observed = {0}, roots = {0}, wanted = {0};
    observed_values(lift, outer, &observed);
    VECTOR_EACH(value, &observed)
        if (carried_into(lift, *value))
            return refuse_recurrence(lift, carried_into(lift, *value));

    choose_iterations(plan);
    add_exit_values(plan, &roots);
    const struct block *header = outer->loop->header;
    const bool wants_cells = may_reach_cells(lift);
    VECTOR_EACH(variable, &outer->variables)
        if ((wants_cells && variable->slot >= SLOT_CELL) ||
            (plan->finishes && is_live_at(outer->exits.items->to, variable)) ||
            ((lift->bails.count || plan->stops_early) && is_live_at(header, variable)))
            VECTOR_PUSH(lift->arena, &roots, variable->phi);
    phis_of_nest(lift, outer, &roots, &wanted);

    VECTOR_EACH(variable, &outer->variables) {
        struct carry carry = {variable, CARRY_FORMULA, .value = variable->closed};
        const bool is_wanted = expr_list_has(&wanted, variable->phi);
        /* The rest of a byte's register is read without naming the phi, and must stay as it is. */
        if (variable->is_byte && !variable->closed && !is_wanted)
            carry.value = variable->initial;
        if (!is_wanted && !(carry.value && is_live_at(header, variable)))
            continue;
        if (!carry.value && !classify(plan, &carry))
            return false;
        if (is_seldom_stored(lift, variable) && carry.kind != CARRY_REDUCTION &&
            (carry.kind != CARRY_LAST || expr_is(carry.condition, -1)))
            return refuse_recurrence(lift, variable);
        VECTOR_PUSH(lift->arena, &plan->carries, carry);
    }
    return !plan->finishes || check_upper_parts(plan, outer->exits.items->to);
}
