/* Generic operations that x86 has no one instruction for, or that expressions spell
   in terms of others. If the ISA has an entry for one, it replaces the longhand.

   Expressions are canonical, so matching is easy: guess the operands, build each
   spelling that compilers use from them, and compare the pointers. */

#include "opt/emit/vector.h"

enum { MOST_CANDIDATES = 4 };

static bool is_unsigned_saturation(expr value, expr a, expr b)
{
    expr sum = expr_add(a, b), ones = expr_like(a, -1);
    expr wide = expr_add(expr_zext(a), expr_zext(b)), most = expr_like(wide, UINT32_MAX);
    expr wraps = expr_compare(OP_ULT, sum, a);
    expr flipped = expr_compare(OP_LT, expr_integer(OP_XOR, sum, expr_sign_bit(a)),
                                expr_integer(OP_XOR, a, expr_sign_bit(a)));
    if (value == expr_select(wraps, ones, sum) ||
        value == expr_integer(OP_OR, sum, expr_mask(flipped, a->bits)) ||
        value == expr_select(expr_compare(OP_EQ, a, expr_integer(OP_UMIN, a, sum)), sum, ones))
        return true;
    return a->bits == 32 && (value == expr_half(expr_integer(OP_UMIN, wide, most), 0) ||
                             value == expr_select(expr_compare(OP_ULT, wide, most), sum, ones));
}

static bool is_signed_saturation(expr value, expr a, expr b)
{
    expr sum = expr_add(a, b), wide = expr_add(expr_sext(a), expr_sext(b));
    expr least = expr_like(wide, INT32_MIN), most = expr_like(wide, INT32_MAX);
    expr is_negative = expr_compare(OP_LT, b, expr_like(b, 0));
    expr overflows = expr_select(expr_compare(OP_LT, sum, a), expr_not(is_negative), is_negative);
    expr signs = expr_integer(OP_SAR, sum, expr_like(sum, a->bits - 1));
    if (value == expr_select(overflows, expr_integer(OP_XOR, signs, expr_sign_bit(a)), sum) ||
        value == expr_select(overflows, expr_add(signs, expr_sign_bit(a)), sum))
        return true;
    return a->bits == 32 &&
           (value == expr_half(expr_integer(OP_MIN, expr_integer(OP_MAX, wide, least), most), 0) ||
            value == expr_half(expr_integer(OP_MAX, expr_integer(OP_MIN, wide, most), least), 0));
}

static const char *saturation(const struct vectors *vectors, expr value, expr sources[2])
{
    const bool has_signed = vector_has(vectors, "sadd", value->bits),
               has_unsigned = vector_has(vectors, "uadd", value->bits);
    expr_list sums = {0};
    if ((has_signed || has_unsigned) &&
        (value->op == OP_SELECT || value->op == OP_LOW || value->op == OP_OR))
        expr_collect(value, OP_SUM, &sums);
    /* Users come after their arguments, so the sum that we want is among the last. */
    for (size_t i = sums.count; i-- > 0 && i + MOST_CANDIDATES >= sums.count;)
        for (size_t first = 0; sums.items[i]->count == 2 && first < 2; first++) {
            sources[0] = expr_resize(sums.items[i]->args[first], value->bits);
            sources[1] = expr_resize(sums.items[i]->args[!first], value->bits);
            if (has_signed && is_signed_saturation(value, sources[0], sources[1]))
                return "sadd";
            if (has_unsigned && is_unsigned_saturation(value, sources[0], sources[1]))
                return "uadd";
        }
    return NULL;
}

static const char *simple_form(expr value, expr sources[2])
{
    for (size_t first = 0;
         value->count == 2 && value->op >= OP_MIN && value->op <= OP_XOR && first < 2; first++) {
        expr a = value->args[first], b = value->args[!first];
        sources[0] = a;
        if (value->op == OP_XOR && (expr_is(b, -1) || b == expr_sign_bit(b)))
            return expr_is(b, -1) ? "not" : "fneg";
        if (value->op == OP_AND && b == expr_complement(expr_sign_bit(b)))
            return "fabs";
        if (value->op == OP_MAX && a->op != OP_SUM && b == expr_scale(a, -1))
            return "abs";
        if (value->op == OP_AND && a->op == OP_XOR && expr_is(a->args[1], -1)) {
            sources[0] = a->args[0];
            sources[1] = b;
            return "andn";
        }
    }
    return NULL;
}

const char *find_idiom(const struct vectors *vectors, expr value, expr sources[2])
{
    sources[1] = NULL;
    const char *does = simple_form(value, sources);
    return does && vector_has(vectors, does, value->bits) ? does
                                                          : saturation(vectors, value, sources);
}
