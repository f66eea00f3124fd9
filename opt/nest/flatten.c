/* Flattening: the rows of a nest become one long loop, however short they are.

   If every array's rows are PERIOD elements apart, element j of row i is simply
   element i * PERIOD + j. That keeps the input's order, fills every vault, and has
   one tail instead of one a row. The gaps between rows are masked off. */

#include "opt/nest/shape.h"

#include "opt/nest/view.h"

struct flattener {
    struct plan *input;
    expr width, period; /* of a row, in elements */
    expr in_row;        /* the condition that a lane is not in a gap */
    bool fails;
};

/* A row's period by this access, or NULL if it does not go along rows. */
static expr period_of(const struct affine *affine)
{
    if (affine->pitch->op != OP_CONSTANT || affine->pitch->number <= 0 ||
        expr_is(affine->stride, 0))
        return NULL;
    const int64_t step = affine->pitch->number;
    expr stride = affine->stride, exact = expr_like(stride, expr_constant_part(stride) / step);
    for (size_t i = 0; stride->op == OP_SUM && i < stride->count; i++)
        exact = expr_add(exact, expr_scale(stride->args[i], stride->coefficients[i] / step));
    return expr_scale(exact, step) == stride ? exact : expr_integer(OP_UDIV, stride, affine->pitch);
}

static expr flat_iteration(const struct flattener *flattener)
{
    return expr_iteration(flattener->width->pool, 0);
}

static expr flatten(expr node, void *data);

static expr flat_address(struct flattener *flattener, expr address)
{
    struct affine affine;
    if (!expr_varies(address))
        return address;
    if (!affine_address(flattener->input->lift, address, INSIDE, &affine))
        return expr_rewrite(address, flatten, flattener);
    widen_indices(address, VARIES_ANYHOW, &flattener->input->lift->ranges); /* for the guard */
    expr keeps_step = expr_compare(OP_EQ, affine.stride, expr_mul(affine.pitch, flattener->period));
    flattener->fails |= !period_of(&affine);
    expr_list_add(&flattener->input->checks, keeps_step);
    return expr_add(affine.base, expr_mul(affine.pitch, flat_iteration(flattener)));
}

/* A gap may meet a condition that no row does, and so must not reach even a fixed address. */
static expr flat_condition(struct flattener *flattener, expr address, expr condition)
{
    condition = expr_rewrite(condition, flatten, flattener);
    return expr_varies(address) || expr_varies(condition) ? expr_and(flattener->in_row, condition)
                                                          : condition;
}

static expr flatten(expr node, void *data)
{
    struct flattener *flattener = data;
    if (!expr_varies(node))
        return node;
    if (node->op == OP_ITERATION)
        return expr_integer(node->number ? OP_UREM : OP_UDIV, flat_iteration(flattener),
                            flattener->period);
    if (node->op != OP_LOAD)
        return NULL;
    return expr_load(node->bits, flat_address(flattener, node->args[0]),
                     flat_condition(flattener, node->args[0], node->args[1]), 0);
}

static bool find_period(struct flattener *flattener)
{
    struct lift *nest = flattener->input->lift;
    unsigned bits = 32;
    VECTOR_EACH(access, &nest->accesses) {
        struct affine affine;
        if (!flattener->period && affine_address(nest, access->address, INSIDE, &affine))
            flattener->period = period_of(&affine);
        if (access->bytes == 8 && expr_varies(access->address))
            bits = 64;
    }
    if (!flattener->period)
        return false;
    /* No wider than the data, or the mask would halve the lanes. */
    expr place = expr_integer(OP_UREM, expr_resize(flat_iteration(flattener), bits),
                              expr_resize(flattener->period, bits));
    flattener->in_row = flattener->period == flattener->width
                            ? expr_truth(nest->pool, true)
                            : expr_compare(OP_ULT, place, expr_resize(flattener->width, bits));
    return true;
}

void add_flattened(const struct plan *nest, shape_list *shapes)
{
    if (!nest->options->flattens || !is_perfect_nest(nest->lift))
        return;
    struct shape *shape = shape_new(nest, "with its rows joined into one", 0);
    if (!shape)
        return;
    struct plan *input = shape->input;
    struct flattener flattener = {input, expr_offset(input->lift->inners.items[0]->trips, 1)};
    if (!find_period(&flattener))
        return;

    /* Rows must not overlap, and gaps wider than the rows would waste most of the lanes. */
    expr width = flattener.width, period = flattener.period;
    expr_list_add(&input->checks,
                  expr_compare(OP_ULT, expr_offset(width, -1), expr_like(width, INT32_MAX / 2)));
    expr_list_add(&input->checks, expr_at_most(OP_ULT, expr_sub(period, width), width));

    struct lift *view = view_new(
        input->lift, expr_add(expr_mul(expr_offset(input->iterations, -1), period), width));
    VECTOR_EACH(access, &nest->lift->accesses)
        VECTOR_PUSH(view->arena, &view->accesses,
                    {flat_address(&flattener, access->address),
                     flat_condition(&flattener, access->address, access->condition),
                     access->value ? expr_rewrite(access->value, flatten, &flattener) : NULL,
                     access->bytes});
    /* The view no longer shows which loads were made once a row, or bound the rows. */
    struct plan *part = shape_new_part(shape, view);
    part->pins_fixed_loads = true;
    if (!flattener.fails && shape_plan_part(shape, part))
        shape_offer(shape, shapes);
}
