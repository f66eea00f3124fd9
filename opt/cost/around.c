/* The loops around the one that is being priced: how often each goes round, and how far
   an address moves when it does. They decide whether a row is part of something too large
   for the caches, or is swept again and again.

   Whatever a loop's header finds is an unknown with an initial value and, if it is an
   induction variable, a step. The step of any other value is its difference. */

#include "opt/cost/estimate.h"

/* How far one variable is followed to another that it copies. Two that swap have no step. */
enum { MAX_COPIES = 3 };

struct walk {
    const struct values *values;
    const struct loop *loop;
};

static bool arises_in(const struct unknown *unknown, const struct loop *loop)
{
    return unknown && unknown->loop && loop_contains(loop, unknown->loop->header);
}

static bool changes_in(const struct values *values, expr value, const struct loop *loop)
{
    expr_list names = {0};
    expr_collect(value, OP_OPAQUE, &names);
    VECTOR_EACH(name, &names)
        if (arises_in(values_unknown(values, *name), loop))
            return true;
    return false;
}

static expr initial_value(expr node, void *data)
{
    const struct walk *walk = data;
    const struct unknown *unknown = values_unknown(walk->values, node);
    return unknown && (!walk->loop || unknown->loop == walk->loop) ? unknown->initial : NULL;
}

/* In the first iteration of LOOP, or if that is NULL, of the innermost loops that it names. */
static expr at_first(const struct values *values, expr value, const struct loop *loop)
{
    return expr_rewrite(value, initial_value, &(struct walk){values, loop});
}

static expr step_in(const struct values *values, expr value, const struct loop *loop, int copies);

static expr variable_step(const struct values *values, const struct unknown *variable, int copies)
{
    expr next = values_next(values, variable->loop, variable->place);
    if (!next || copies == MAX_COPIES)
        return next ? expr_like(next, 0) : NULL;
    if (!expr_mentions(next, variable->name))
        return step_in(values, next, variable->loop, copies + 1);
    expr step = expr_sub(next, variable->name);
    return changes_in(values, step, variable->loop) ? NULL : step;
}

/* NULL if VALUE does not step evenly. */
static expr step_in(const struct values *values, expr value, const struct loop *loop, int copies)
{
    expr_list names = {0};
    expr_collect(value, OP_OPAQUE, &names);
    expr later = value;
    VECTOR_EACH(name, &names) {
        const struct unknown *unknown = values_unknown(values, *name);
        if (!arises_in(unknown, loop))
            continue;
        expr step = unknown->loop == loop && unknown->initial
                        ? variable_step(values, unknown, copies)
                        : NULL;
        if (!step)
            return NULL;
        later = expr_substitute(later, *name, expr_add(*name, step));
    }
    expr step = expr_sub(later, value);
    return changes_in(values, step, loop) ? NULL : step;
}

/* Without its sign. What an outer loop's variable now is may be lost, but not its start. */
static expr size_for_guard(const struct values *values, expr value)
{
    expr found = values_for_guard(values, value);
    found = found ? found : values_for_guard(values, at_first(values, value, NULL));
    return found ? expr_zext(expr_abs(found)) : NULL;
}

static expr count_by_exit(const struct values *values, const struct loop *loop,
                          const struct block *block)
{
    const struct places *places = values_after(values, block);
    if (!places || block->control != X86_BRANCH || block->loop != loop ||
        (block->taken && block->next && loop_contains(loop, block->taken) &&
         loop_contains(loop, block->next)))
        return NULL;
    expr gap = places->values[PLACE_COMPARED], step = step_in(values, gap, loop, 0);
    if (!step || expr_is(step, 0))
        return NULL;
    gap = size_for_guard(values, at_first(values, gap, loop));
    step = size_for_guard(values, step);
    if (!gap || !step)
        return NULL;
    return expr_offset(divided_safely(gap, step), 1);
}

static expr count_of(const struct values *values, const struct loop *loop)
{
    expr count = NULL;
    VECTOR_EACH(block, &loop->blocks) {
        expr by_exit = count_by_exit(values, loop, *block);
        count = count && by_exit ? least_of(count, by_exit) : count ? count : by_exit;
    }
    return count;
}

void find_surroundings(struct estimator *estimator, bool has_twin)
{
    struct surroundings *around = &estimator->around;
    const struct loop *loop = estimator->lift->outer.loop;
    around->is_read = (loop->parent || loop->children.count || has_twin) &&
                      values_read(estimator->lift, &around->values);
    while (around->is_read && around->levels < MAX_LEVELS && (loop = loop->parent) &&
           values_after(&around->values, loop->header)) {
        expr count = count_of(&around->values, loop);
        /* For want of better, an array is square. */
        if (!count)
            count = around->levels ? amount(estimator, 1) : estimator->iterations;
        count = new_quantity(estimator, count, around->levels ? COUNT_FAR : COUNT_NEAR);
        around->loops[around->levels] = loop;
        around->counts[around->levels++] = noted(estimator, "iterations around it", count);
    }
}

expr step_around(struct estimator *estimator, expr address, unsigned level)
{
    const struct surroundings *around = &estimator->around;
    const struct values *values = &around->values;
    address = values_of(values, address);
    for (unsigned inside = 0; inside < level; inside++)
        address = at_first(values, address, around->loops[inside]);
    expr step = step_in(values, address, around->loops[level], 0);
    step = step ? size_for_guard(values, step) : NULL;
    return step ? new_quantity(estimator, step, STEP_BYTES) : NULL;
}

/* Of the lift's own terms, only the variable for its count means nothing to the values. */
static expr in_values(const struct estimator *estimator, expr quantity)
{
    if (estimator->iterations->op != OP_CONSTANT)
        quantity = expr_substitute(quantity, estimator->iterations,
                                   expr_offset(estimator->lift->outer.trips, 1));
    return values_of(&estimator->around.values, quantity);
}

expr at_function_start(const struct estimator *estimator, expr quantity)
{
    const struct surroundings *around = &estimator->around;
    const struct values *values = &around->values;
    expr value = in_values(estimator, quantity);
    for (unsigned level = 0; level < around->levels; level++) {
        const struct loop *loop = around->loops[level];
        expr half = divided(at_first(values, in_values(estimator, around->counts[level]), loop), 2);
        expr_list names = {0};
        expr_collect(value, OP_OPAQUE, &names);
        VECTOR_EACH(name, &names) {
            expr step = step_in(values, *name, loop, 0);
            if (step)
                value = expr_substitute(value, *name, expr_add(*name, expr_mul(step, half)));
        }
        value = at_first(values, value, loop);
    }
    return value;
}

static expr before_all_loops(const struct values *values, expr value)
{
    for (expr earlier; (earlier = at_first(values, value, NULL)) != value;)
        value = earlier;
    return value;
}

/* Indices are scaled to the size of an element, and pointers are not. */
static bool differ_by_indices(const struct values *values, expr a, expr b)
{
    expr difference = before_all_loops(values, expr_sub(a, b));
    for (size_t i = 0; difference->op == OP_SUM && i < difference->count; i++)
        if (difference->coefficients[i] % (int64_t)sizeof(uint32_t))
            return false;
    return difference->op == OP_SUM || difference->op == OP_CONSTANT;
}

bool in_same_array(const struct surroundings *around, expr a, expr b)
{
    const struct values *values = &around->values;
    return a == b || (around->is_read &&
                      differ_by_indices(values, values_of(values, a), values_of(values, b)));
}

/* Within one iteration of LOOP. */
static bool leads_to(const struct values *values, const struct loop *loop, const struct block *from,
                     const struct block *to)
{
    struct map reached = {.arena = values->lift->arena};
    *map_slot(&reached, &from->number, sizeof from->number) = &reached;
    VECTOR_EACH(block, &loop->blocks)
        VECTOR_EACH(before, &(*block)->predecessors)
            if (*block != loop->header &&
                map_get(&reached, &(*before)->number, sizeof(*before)->number))
                *map_slot(&reached, &(*block)->number, sizeof(*block)->number) = &reached;
    return map_get(&reached, &to->number, sizeof to->number) != NULL;
}

static bool has_call(const struct loop *loop)
{
    VECTOR_EACH(block, &loop->blocks)
        for (size_t i = 0; i < (*block)->insn_count && !block_sets_errno(*block); i++)
            if (flow_is_call(*block, &(*block)->insns[i]))
                return true;
    return false;
}

/* Only other loops touch enough to matter, and not one that runs in place of ours, as a
   compiler's scalar version does. */
static bool runs_beside(const struct values *values, const struct block *block)
{
    const struct loop *own = values->lift->outer.loop, *common = own;
    while (!loop_contains(common, block))
        common = common->parent;
    return common != own && block->loop != common &&
           (leads_to(values, common, block, own->header) ||
            leads_to(values, common, own->header, block));
}

bool is_shared(const struct surroundings *around, expr address, unsigned level, bool or_load)
{
    const struct values *values = &around->values;
    const struct loop *loop = around->loops[level];
    address = values_of(values, address);
    VECTOR_EACH(touch, &values->touches)
        if ((touch->is_store || or_load) && loop_contains(loop, touch->block) &&
            differ_by_indices(values, touch->address, address) && runs_beside(values, touch->block))
            return true;
    return has_call(loop);
}
