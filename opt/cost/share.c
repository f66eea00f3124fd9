/* A loop's share of its function's time. Its estimates are restated in the registers that the
   function starts with, and multiplied by the counts of the loops around it. They are computed
   before anything else runs, so they may not load, or divide by what could trap. */

#include "opt/cost/estimate.h"

/* Copies expressions to the twin's pool. */
struct importer {
    const struct estimator *estimator;
    struct twin *twin;
    struct map copies;
    bool is_in_quantity, has_failed;
};

static expr import(struct importer *importer, expr node);

/* An argument may be an int, with anything in its upper half. */
static expr import_whole(struct importer *importer, expr node)
{
    expr copy = import(importer, node);
    const bool is_polynomial = node->op == OP_SUM || node->op == OP_MUL || node->op == OP_OPAQUE;
    return importer->is_in_quantity && is_polynomial ? expr_sext(expr_half(copy, 0)) : copy;
}

static expr import_quantity(struct importer *importer, expr quantity)
{
    if (quantity_at(importer->estimator, quantity)->kind == TABLE_BYTES)
        return expr_constant(importer->twin->lift.pool, 64, LARGE_TABLE_BYTES);
    importer->is_in_quantity = true;
    expr copy = import_whole(importer, at_function_start(importer->estimator, quantity));
    importer->is_in_quantity = false;
    /* What is made from 32 bits needs no upper bound. */
    if (copy->op == OP_MIN && expr_is(copy->args[1], INT32_MAX))
        copy = copy->args[0];
    return expr_integer(OP_MAX, copy, expr_like(copy, 0));
}

static bool may_trap(expr node)
{
    if (node->op < OP_DIV || node->op > OP_UREM)
        return false;
    expr divisor = node->args[1];
    if (divisor->op == OP_UMAX && (node->op == OP_UDIV || node->op == OP_UREM))
        divisor = divisor->args[1];
    return divisor->op != OP_CONSTANT || (int32_t)divisor->number <= 0;
}

static expr import_operator(struct importer *importer, expr node)
{
    struct lift *lift = &importer->twin->lift;
    expr *args = ARENA_NEW(lift->arena, expr, node->count);
    for (size_t i = 0; i < node->count; i++)
        args[i] = node->op == OP_SUM || node->op == OP_MUL ? import(importer, node->args[i])
                                                           : import_whole(importer, node->args[i]);
    if (node->op == OP_DECISION)
        return expr_select(args[0], args[1], args[2]);
    if (node->op != OP_SUM && node->op != OP_CONSTANT)
        return expr_apply(node->op, args, node->count);
    expr sum = expr_constant(lift->pool, node->bits, node->number);
    for (size_t i = 0; i < node->count; i++)
        sum = expr_add(sum, expr_scale(args[i], node->coefficients[i]));
    return sum;
}

static expr import(struct importer *importer, expr node)
{
    const struct values *values = &importer->estimator->around.values;
    struct lift *lift = &importer->twin->lift;
    const size_t key[] = {node->id, importer->is_in_quantity};
    expr copy = map_get(&importer->copies, key, sizeof key);
    for (unsigned gpr = 0; gpr < X86_GPRS; gpr++)
        if (node == values->at_start.values[gpr] && gpr != X86_RSP)
            copy = entry_value(lift, SLOT_GPR + gpr);
    if (copy)
        return copy;
    if (!importer->is_in_quantity && quantity_at(importer->estimator, node)) {
        copy = import_quantity(importer, node);
    } else if ((node->op >= OP_SUM && !may_trap(node)) || node->op == OP_CONSTANT) {
        copy = import_operator(importer, node);
    } else {
        importer->has_failed = true;
        copy = expr_opaque(lift->pool, node->bits);
    }
    *map_slot(&importer->copies, key, sizeof key) = (void *)copy;
    return copy;
}

void add_share(const struct estimator *estimator, struct twin *twin, struct share share)
{
    const struct surroundings *around = &estimator->around;
    struct importer importer = {estimator, twin, {.arena = estimator->lift->arena}};
    importer.has_failed = !around->is_read || around->values.blocks.items[0] != twin->start;
    expr *times[] = {&share.own, &share.in_twin, &share.issue};
    for (size_t i = 0; i < COUNT_OF(times) && !importer.has_failed; i++) {
        *times[i] = import(&importer, *times[i]);
        for (unsigned level = 0; level < around->levels; level++)
            *times[i] = expr_mul(*times[i], import(&importer, around->counts[level]));
    }
    if (!importer.has_failed || share.is_offloaded)
        VECTOR_PUSH(twin->lift.arena, &twin->shares,
                    importer.has_failed ? (struct share){share.loop, .is_offloaded = true} : share);
}
