/* 32-bit indices in 64-bit addresses.

   The extension of "start + step * i" is not affine, since it may wrap. But it is
   congruent to the same sum taken in 64 bits, and so equal to it for as long as
   that sum stays in 32-bit range, which the guard can check at the ends. */

#include "opt/lift/lift.h"

struct widening {
    unsigned varying;
    range_list *assumed;
};

static expr widen_extension(expr node, void *data)
{
    const struct widening *widening = data;
    if (!(node->traits & widening->varying) || node->op == OP_LOAD)
        return node;
    if (node->op != OP_SEXT && !(node->op == OP_PAIR && expr_is(node->args[1], 0)))
        return NULL;

    expr_list counters = {0};
    expr base = node->args[0], wide = expr_like(node, 0), slope;
    expr_collect(base, OP_ITERATION, &counters);
    expr_collect(base, OP_LANE, &counters);
    VECTOR_EACH(counter, &counters) {
        if (!expr_linear(base, *counter, &base, &slope) || slope->traits & widening->varying)
            return node;
        wide = expr_add(wide, expr_mul(expr_sext(slope), *counter));
    }
    if (base->traits & widening->varying)
        return node;

    /* The constant goes outside, so that neighbouring elements share a base. */
    wide =
        expr_offset(expr_add(wide, expr_sext(expr_variable_part(base))), expr_constant_part(base));
    if (widening->assumed)
        VECTOR_PUSH(node->pool->arena, widening->assumed, {wide, node->op == OP_SEXT});
    return wide;
}

expr widen_indices(expr value, unsigned varying, range_list *assumed)
{
    return expr_rewrite(value, widen_extension, &(struct widening){varying, assumed});
}
