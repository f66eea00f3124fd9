/* An inner loop, run whole as one step of the loop around it. Afterwards an index
   has its closed form at the trip count, and data is what the last iteration left. */

#include "opt/lift/step.h"

bool has_closed_form(expr value, unsigned segment)
{
    expr_list sources = {0};
    expr_collect(value, OP_PHI, &sources);
    expr_collect(value, OP_LOAD, &sources);
    expr_collect(value, OP_FINAL, &sources);
    VECTOR_EACH(source, &sources)
        if ((*source)->traits & (segment ? VARIES_INNER : VARIES_ANYHOW))
            return false;
    return true;
}

void phis_of_nest(const struct lift *lift, const struct body *body, const expr_list *roots,
                  expr_list *phis)
{
    VECTOR_EACH(root, roots)
        expr_collect(*root, OP_PHI, phis);
    for (size_t i = 0; i < phis->count; i++) {
        const struct variable *variable = variable_of(body, phis->items[i]);
        for (size_t j = 0; !variable && j < lift->inners.count; j++) {
            variable = variable_of(lift->inners.items[j], phis->items[i]);
            if (variable)
                expr_collect(variable->initial, OP_PHI, phis);
        }
        if (variable)
            expr_collect(variable->next, OP_PHI, phis);
    }
}

/* SLOPE times the trip count, without the division where the exit test makes that exact. */
static expr distance_covered(const struct body *body, expr slope)
{
    if (body->step && slope->bits <= body->step->bits) {
        expr step = expr_resize(body->step, slope->bits);
        expr travel = expr_resize(body->travel, slope->bits);
        if (slope == step)
            return travel;
        if (slope->op == OP_CONSTANT && step->op == OP_CONSTANT && step->number > 0 &&
            slope->number % step->number == 0)
            return expr_scale(travel, slope->number / step->number);
    }
    return expr_mul(slope, expr_resize(body->trips, slope->bits));
}

expr value_after_loop(const struct body *body, expr value)
{
    if (!has_closed_form(value, body->segment))
        return NULL;
    expr iteration = expr_iteration(value->pool, body->segment), base, slope;
    if (expr_linear(value, iteration, &base, &slope))
        return expr_add(base, distance_covered(body, slope));
    return expr_substitute(value, iteration, body->trips);
}

static expr value_after(const struct body *body, expr value)
{
    if (!(value->traits & VARIES_INNER))
        return value;
    if (value->op == OP_PAIR)
        return expr_pair(value_after(body, value->args[0]), value_after(body, value->args[1]));
    expr closed = value_after_loop(body, value);
    return closed ? closed : expr_final(value, body->segment);
}

const struct block *run_inner_loop(struct lift *lift, const struct loop *loop, struct state *state)
{
    struct body *body = ARENA_NEW(lift->arena, struct body, 1);
    const unsigned first_cell = lift->cell_count;
    *body = (struct body){loop, lift->segment + 1};
    if (!solve_loop(lift, body, state)) {
        lift->refusal = arena_printf(lift->arena, "in its inner loop, %s", lift->refusal);
        return NULL;
    }
    const struct loop_exit *exit = body->exits.items;
    if (body->exits.count != 1 || !exit->is_certain || exit->effects != lift->effects) {
        lift_refuse(lift, "its inner loop has an exit in mid-body");
        return NULL;
    }
    VECTOR_PUSH(lift->arena, &lift->inners, body);

    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        const bool is_flag = slot >= SLOT_FLAG && slot < SLOT_VECTOR;
        expr value = exit->state->slots[slot];
        state->slots[slot] = is_flag ? lift->unknown_flag : value ? value_after(body, value) : NULL;
    }
    const unsigned end_cell = lift->cell_count;
    lift->segment = body->segment + 1;
    lift->cell_count = first_cell;
    for (unsigned i = first_cell; i < end_cell; i++) {
        memory_store(lift, state, lift->cells[i].address, state->slots[SLOT_CELL + i],
                     expr_truth(lift->pool, true));
        state->slots[SLOT_CELL + i] = NULL;
    }
    return exit->to;
}
