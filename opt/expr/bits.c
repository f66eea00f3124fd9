/* Halves, logic, shifts and division.

   Registers are tracked 64 bits at a time, and a 32-bit result is a pair of
   halves. Taking a half reaches through whatever it can, so the upper bits that
   x86 drags along simply drop out of the expressions that matter. */

#include "opt/expr/expr.h"

static expr plain(enum op op, unsigned bits, expr a, expr b)
{
    return expr_intern(a->pool,
                       (struct expr){op, bits, .count = b ? 2 : 1, .args = (expr[]){a, b}});
}

static bool is_bitwise(enum op op)
{
    return op == OP_AND || op == OP_OR || op == OP_XOR;
}

static expr low_of_polynomial(expr a)
{
    expr result = expr_constant(a->pool, 32, a->op == OP_SUM ? a->number : 1);
    for (size_t i = 0; i < a->count; i++) {
        expr low = expr_half(a->args[i], 0);
        result = a->op == OP_SUM ? expr_add(result, expr_scale(low, a->coefficients[i]))
                                 : expr_mul(result, low);
    }
    return result;
}

/* Terms that are multiples of 2^32 cannot disturb the low half, so they add to the high one. */
static expr high_of_sum(expr a)
{
    const int64_t unit = INT64_C(1) << 32;
    expr rest = a, upper = expr_constant(a->pool, 32, 0);
    for (size_t i = 0; i < a->count; i++)
        if (a->coefficients[i] % unit == 0) {
            rest = expr_sub(rest, expr_scale(a->args[i], a->coefficients[i]));
            upper = expr_add(upper, expr_scale(expr_half(a->args[i], 0), a->coefficients[i] >> 32));
        }
    if (a->number % unit == 0) {
        rest = expr_variable_part(rest);
        upper = expr_offset(upper, a->number >> 32);
    }
    return rest == a ? plain(OP_HIGH, 32, a, NULL) : expr_add(expr_half(rest, 1), upper);
}

static expr compute_half(expr a, unsigned half)
{
    if (is_bitwise(a->op))
        return expr_integer(a->op, expr_half(a->args[0], half), expr_half(a->args[1], half));
    switch (a->op) {
    case OP_CONSTANT:
        return expr_constant(a->pool, 32, a->number >> (32 * half));
    case OP_PAIR:
        return a->args[half];
    case OP_SEXT:
        return half ? expr_integer(OP_SAR, a->args[0], expr_like(a->args[0], 31)) : a->args[0];
    case OP_LOAD:
        return expr_load(32, expr_offset(a->args[0], 4 * half), a->args[1], (unsigned)a->number);
    case OP_FINAL:
        return expr_final(expr_half(a->args[0], half), (unsigned)a->number);
    case OP_SELECT:
        return expr_select(a->args[0], expr_half(a->args[1], half), expr_half(a->args[2], half));
    case OP_SUM:
        return half ? high_of_sum(a) : low_of_polynomial(a);
    case OP_MUL:
        if (half == 0)
            return low_of_polynomial(a);
        break;
    default:
        break;
    }
    return plain(half ? OP_HIGH : OP_LOW, 32, a, NULL);
}

expr expr_half(expr a, unsigned half)
{
    if (!a->notes->halves[half])
        a->notes->halves[half] = compute_half(a, half);
    return a->notes->halves[half];
}

/* The value whose halves these are, if they were only taken apart. */
static expr rejoined(expr low, expr high)
{
    int64_t distance;
    if (low->op == OP_LOW && high->op == OP_HIGH && low->args[0] == high->args[0])
        return low->args[0];
    if (low->op == OP_LOAD && high->op == OP_LOAD && low->args[1] == high->args[1] &&
        low->number == high->number && expr_distance(high->args[0], low->args[0], &distance) &&
        distance == 4)
        return expr_load(64, low->args[0], low->args[1], (unsigned)low->number);
    if (high->op == OP_SAR && high->args[0] == low && expr_is(high->args[1], 31))
        return expr_sext(low);
    if (high->op == OP_HIGH && expr_half(high->args[0], 0) == low)
        return high->args[0];
    return NULL;
}

expr expr_pair(expr low, expr high)
{
    if (low->op == OP_CONSTANT && high->op == OP_CONSTANT)
        return expr_constant(low->pool, 64,
                             (int64_t)((uint64_t)high->number << 32 | (uint32_t)low->number));
    expr whole = rejoined(low, high);
    return whole ? whole : plain(OP_PAIR, 64, low, high);
}

expr expr_zext(expr a)
{
    return a->bits == 64 ? a : expr_pair(a, expr_like(a, 0));
}

expr expr_sext(expr a)
{
    if (a->bits == 64)
        return a;
    if (a->op == OP_CONSTANT)
        return expr_constant(a->pool, 64, a->number);
    if (a->op == OP_SELECT && a->args[1]->op == OP_CONSTANT && a->args[2]->op == OP_CONSTANT)
        return expr_select(a->args[0], expr_sext(a->args[1]), expr_sext(a->args[2]));
    return plain(OP_SEXT, 64, a, NULL);
}

expr expr_resize(expr a, unsigned bits)
{
    return bits == 64 ? expr_zext(a) : a->bits == 64 ? expr_half(a, 0) : a;
}

static bool is_made_of_halves(expr value, int depth)
{
    if (value->op == OP_PAIR)
        return true;
    bool passes_halves = value->op == OP_SELECT || is_bitwise(value->op);
    for (size_t i = 0; passes_halves && depth > 0 && i < value->count; i++)
        if (is_made_of_halves(value->args[i], depth - 1))
            return true;
    return false;
}

bool expr_is_made_of_halves(expr a)
{
    return is_made_of_halves(a, 4);
}

expr expr_complement(expr a)
{
    return expr_integer(OP_XOR, a, expr_like(a, -1));
}

expr expr_abs(expr a)
{
    return expr_integer(OP_MAX, a, expr_scale(a, -1));
}

static uint64_t unsigned_of(expr constant)
{
    return constant->bits == 64 ? (uint64_t)constant->number : (uint32_t)constant->number;
}

/* NULL for a division that would trap. */
static expr fold_constants(enum op op, expr a, expr b)
{
    const int64_t x = a->number, y = b->number;
    const uint64_t u = unsigned_of(a), v = unsigned_of(b);
    switch (op) {
    case OP_DIV:
    case OP_REM:
        return y == 0 || y == -1 ? NULL : expr_like(a, op == OP_DIV ? x / y : x % y);
    case OP_UDIV:
    case OP_UREM:
        return v == 0 ? NULL : expr_like(a, (int64_t)(op == OP_UDIV ? u / v : u % v));
    case OP_MIN:
    case OP_MAX:
        return (x < y) == (op == OP_MIN) ? a : b;
    case OP_UMIN:
    case OP_UMAX:
        return (u < v) == (op == OP_UMIN) ? a : b;
    case OP_AND:
        return expr_like(a, x & y);
    case OP_OR:
        return expr_like(a, x | y);
    case OP_XOR:
        return expr_like(a, x ^ y);
    case OP_SAR:
        return expr_like(a, x >> (v < a->bits ? v : 63));
    default:
        return expr_like(a, v >= a->bits ? 0 : (int64_t)(op == OP_SHL ? u << v : u >> v));
    }
}

/* Bits that may be set, judged from a few levels down. */
static int64_t possible_bits(expr a, int depth)
{
    if (a->op == OP_CONSTANT)
        return a->number;
    if (depth > 0 && is_bitwise(a->op)) {
        int64_t x = possible_bits(a->args[0], depth - 1), y = possible_bits(a->args[1], depth - 1);
        return a->op == OP_AND ? x & y : x | y;
    }
    if (depth > 0 && a->op == OP_SELECT)
        return possible_bits(a->args[1], depth - 1) | possible_bits(a->args[2], depth - 1);
    if (a->op != OP_SUM)
        return -1;
    uint64_t all = (uint64_t)a->number;
    for (size_t i = 0; i < a->count; i++)
        all |= (uint64_t)a->coefficients[i];
    return (int64_t)(all | -all); /* the low zeros that all coefficients share stay zero */
}

static expr and_constant(expr a, expr mask)
{
    const int64_t possible = possible_bits(a, 3);
    if ((possible & mask->number) == 0)
        return expr_like(a, 0);
    if ((possible & ~mask->number) == 0)
        return a;
    /* This is how a byte register is read back out of the register that holds it. */
    for (int side = 0; a->op == OP_OR && side < 2; side++)
        if ((possible_bits(a->args[side], 3) & mask->number) == 0)
            return expr_integer(OP_AND, a->args[!side], mask);
    return NULL;
}

static expr shift_constant(enum op op, expr a, uint64_t count)
{
    if (count == 0)
        return a;
    if (op != OP_SAR && count >= a->bits)
        return expr_like(a, 0);
    if (op == OP_SHL)
        return expr_scale(a, (int64_t)(UINT64_C(1) << count));
    if (a->bits == 64 && count == 32 && a->op != OP_LOAD)
        return op == OP_SHR ? expr_zext(expr_half(a, 1)) : expr_sext(expr_half(a, 1));
    return NULL;
}

static expr with_constant(enum op op, expr a, expr b)
{
    const uint64_t number = unsigned_of(b);
    const bool is_power = number != 0 && (number & (number - 1)) == 0;
    if (is_bitwise(op) && a->op == op && a->args[1]->op == OP_CONSTANT)
        return expr_integer(op, a->args[0], expr_integer(op, a->args[1], b));
    switch (op) {
    case OP_AND:
        return and_constant(a, b);
    case OP_OR:
    case OP_XOR:
        /* Compilers write "or" for an addition that cannot carry. */
        if (a->op == OP_SUM && (possible_bits(a, 0) & b->number) == 0)
            return expr_add(a, b);
        return number == 0 ? a : op == OP_OR && b->number == -1 ? b : NULL;
    case OP_UDIV:
        return is_power ? expr_integer(OP_SHR, a, expr_like(a, __builtin_ctzll(number))) : NULL;
    case OP_UREM:
        return is_power ? expr_integer(OP_AND, a, expr_offset(b, -1)) : NULL;
    case OP_UMIN:
        return b->number == -1 ? a : NULL;
    case OP_SHL:
    case OP_SHR:
    case OP_SAR:
        return shift_constant(op, a, number);
    default:
        return NULL;
    }
}

static bool selects_constants(expr a)
{
    return a->op == OP_SELECT && a->args[1]->op == OP_CONSTANT && a->args[2]->op == OP_CONSTANT;
}

/* Logic on a comparison's mask is a selection in disguise. */
static expr through_select(enum op op, expr a, expr b)
{
    if (a->op != OP_SELECT)
        return NULL;
    if (b->op == OP_SELECT && a->args[0] == b->args[0])
        return expr_select(a->args[0], expr_integer(op, a->args[1], b->args[1]),
                           expr_integer(op, a->args[2], b->args[2]));
    if (selects_constants(a) && (op == OP_AND || b->op == OP_CONSTANT || selects_constants(b)))
        return expr_select(a->args[0], expr_integer(op, a->args[1], b),
                           expr_integer(op, a->args[2], b));
    return NULL;
}

/* "And" with a zero-extended value is a 32-bit operation. A 64-bit load is not cut up for it. */
static expr within_low_half(enum op op, expr a, expr b)
{
    if (op != OP_AND || a->op != OP_PAIR || !expr_is(a->args[1], 0) || b->op == OP_LOAD)
        return NULL;
    return expr_zext(expr_integer(op, a->args[0], expr_half(b, 0)));
}

expr expr_integer(enum op op, expr a, expr b)
{
    const bool commutes = op >= OP_MIN && op <= OP_XOR;
    if (commutes && b->op != OP_CONSTANT && (a->op == OP_CONSTANT || a->id > b->id))
        return expr_integer(op, b, a);
    if (commutes && a == b)
        return op == OP_XOR ? expr_like(a, 0) : a;

    expr simpler = NULL;
    if (b->op == OP_CONSTANT)
        simpler = a->op == OP_CONSTANT ? fold_constants(op, a, b) : with_constant(op, a, b);
    if (!simpler && (is_bitwise(op) || (op >= OP_SHR && b->op == OP_CONSTANT)))
        simpler = through_select(op, a, b);
    if (!simpler && is_bitwise(op))
        simpler = through_select(op, b, a);
    simpler = simpler ? simpler : within_low_half(op, a, b);
    simpler = simpler ? simpler : within_low_half(op, b, a);
    return simpler ? simpler : plain(op, a->bits, a, b);
}
