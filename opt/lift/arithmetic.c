/* Element-wise vector instructions: arithmetic, logic, comparisons and blends. */

#include "opt/lift/simd.h"

#include <string.h>

/* A mnemonic taken apart, as "add" on one or all elements of some width. */
struct shape {
    char stem[24];
    unsigned bits, count;
    bool is_float, is_scalar;
};

static bool take_apart(const struct simd *simd, struct shape *shape)
{
    const char *name = simd->name;
    size_t length = strlen(name);
    *shape = (struct shape){.is_float = name[0] != 'p'};
    if (length < 3 || length >= sizeof shape->stem)
        return false;
    const char last = name[length - 1];
    if (shape->is_float) {
        shape->is_scalar = name[length - 2] == 's';
        shape->bits = last == 'd' ? 64 : 32;
        if ((last != 's' && last != 'd') || (!shape->is_scalar && name[length - 2] != 'p'))
            return false;
        length -= 2;
    } else if (simd_is(simd, "pand pandn por pxor")) {
        shape->bits = 64;
    } else {
        shape->bits = last == 'q' ? 64 : 32;
        length--;
        if (last != 'd' && last != 'q')
            return false;
    }
    memcpy(shape->stem, name + !shape->is_float, length - !shape->is_float);
    shape->count = shape->is_scalar ? 1 : simd->width / shape->bits;
    return true;
}

static bool is(const struct shape *shape, const char *stem)
{
    return strcmp(shape->stem, stem) == 0;
}

static enum op operator_of(const struct shape *shape)
{
    static const struct {
        const char *stem;
        enum op on_integers, on_floats;
    } plain[] = {{"add", OP_SUM, OP_FADD},
                 {"sub", .on_floats = OP_FSUB},
                 {"mul", .on_floats = OP_FMUL},
                 {"div", .on_floats = OP_FDIV},
                 {"min", .on_floats = OP_FMIN},
                 {"max", .on_floats = OP_FMAX},
                 {"and", OP_AND, OP_AND},
                 {"or", OP_OR, OP_OR},
                 {"xor", OP_XOR, OP_XOR},
                 {"mull", OP_MUL},
                 {"mins", OP_MIN},
                 {"maxs", OP_MAX},
                 {"minu", OP_UMIN},
                 {"maxu", OP_UMAX},
                 {"sllv", OP_SHL},
                 {"srlv", OP_SHR},
                 {"srav", OP_SAR}};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (is(shape, plain[i].stem))
            return shape->is_float ? plain[i].on_floats : plain[i].on_integers;
    return OP_CONSTANT;
}

static expr binary(const struct shape *shape, expr a, expr b)
{
    if (operator_of(shape) != OP_CONSTANT)
        return expr_binary(operator_of(shape), a, b);
    if (is(shape, "sub"))
        return expr_sub(a, b);
    if (is(shape, "andn"))
        return expr_integer(OP_AND, expr_complement(a), b);
    if (is(shape, "mulud"))
        return expr_mul(expr_zext(expr_half(a, 0)), expr_zext(expr_half(b, 0)));
    if (is(shape, "muld"))
        return expr_mul(expr_sext(expr_half(a, 0)), expr_sext(expr_half(b, 0)));
    return NULL;
}

static expr float_condition(unsigned code, expr a, expr b)
{
    static const enum op ordered[] = {OP_FEQ, OP_FLT, OP_FLE, OP_FUNORD};
    const unsigned kind = code & 3;
    expr holds = expr_truth(a->pool, false);
    if (!(code & 8))
        holds = expr_compare(ordered[kind], a, b);
    else if (kind == 0)
        holds = expr_or(expr_compare(OP_FEQ, a, b), expr_compare(OP_FUNORD, a, b));
    else if (kind != 3)
        holds = expr_not(expr_compare(ordered[3 - kind], b, a));
    return code & 4 ? expr_not(holds) : holds;
}

static expr condition(const struct simd *simd, const struct shape *shape, expr a, expr b)
{
    if (shape->is_float)
        return is(shape, "cmp")
                   ? float_condition(simd->immediate & (simd->is_legacy ? 7 : 15), a, b)
                   : NULL;
    if (is(shape, "cmpeq") || is(shape, "cmpgt"))
        return expr_compare(is(shape, "cmpeq") ? OP_EQ : OP_LT, b, a);
    if (is(shape, "testm") || is(shape, "testnm")) {
        expr none = expr_compare(OP_EQ, expr_integer(OP_AND, a, b), expr_like(a, 0));
        return is(shape, "testm") ? expr_not(none) : none;
    }
    if (!is(shape, "cmp") && !is(shape, "cmpu"))
        return NULL;
    const enum op less = is(shape, "cmp") ? OP_LT : OP_ULT;
    const expr kinds[] = {expr_compare(OP_EQ, a, b), expr_compare(less, a, b),
                          expr_at_most(less, a, b), expr_truth(a->pool, false)};
    return simd->immediate & 4 ? expr_not(kinds[simd->immediate & 3]) : kinds[simd->immediate & 3];
}

/* The function of COUNT values that has this truth table. */
static expr logic_of(unsigned table, const expr *values, unsigned count)
{
    if (count == 0)
        return expr_like(values[-1], table ? -1 : 0);
    const unsigned half = 1U << (count - 1), all = (1U << half) - 1;
    expr if_set = logic_of(table >> half, values + 1, count - 1);
    expr if_clear = logic_of(table & all, values + 1, count - 1);
    if (if_set == if_clear)
        return if_set;
    if (table >> half == (~table & all))
        return expr_integer(OP_XOR, values[0], if_clear);
    return expr_integer(OP_OR, expr_integer(OP_AND, values[0], if_set),
                        expr_integer(OP_AND, expr_complement(values[0]), if_clear));
}

/* In "fmadd231" the digits say which operands are the factors and which the addend. */
static expr fused(const struct shape *shape, const expr values[3])
{
    for (enum op op = OP_FMADD; op <= OP_FNMSUB; op++) {
        const char *order = skip_prefix(shape->stem, op_name(op));
        if (order && strlen(order) == 3 && strspn(order, "123") == 3)
            return expr_apply(
                op,
                (expr[]){values[order[0] - '1'], values[order[1] - '1'], values[order[2] - '1']},
                3);
    }
    return NULL;
}

static void deliver(const struct simd *simd, const struct shape *shape, struct elements *result,
                    size_t merged)
{
    const ZydisDecodedOperand *target = simd_operand(simd, 0);
    if (result->at[0]->bits == 1 && !is_vector_register(target)) {
        for (unsigned i = 0; i < result->count; i++)
            result->at[i] = expr_and(result->at[i], simd_enabled(simd, i));
        *mask_slot_of(simd, target->reg.value) = mask_from(result->at, result->count);
        return;
    }
    for (unsigned i = 0; i < result->count; i++)
        if (result->at[i]->bits == 1)
            result->at[i] = expr_mask(result->at[i], shape->bits);
    if (shape->is_scalar)
        simd_write_scalar(simd, result->at[0], merged);
    else
        simd_write(simd, result);
}

static bool shift_all(const struct simd *simd, const struct shape *shape)
{
    const enum op op = is(shape, "sll") || is(shape, "rol") ? OP_SHL
                       : is(shape, "sra")                   ? OP_SAR
                                                            : OP_SHR;
    const bool rotates = shape->stem[0] == 'r';
    struct simd unmasked = *simd;
    unmasked.mask = NULL;
    expr count =
        simd->has_immediate
            ? step_constant(simd->step, 64, simd->immediate % (rotates ? shape->bits : 256))
            : simd_read(&unmasked, simd->count - 1, 64, 1).at[0];
    count = expr_resize(expr_integer(OP_UMIN, count, expr_like(count, shape->bits)), shape->bits);
    struct elements result =
        simd_read(simd, simd->count - (simd->has_immediate ? 1 : 2), shape->bits, shape->count);
    for (unsigned i = 0; i < result.count; i++) {
        expr value = result.at[i];
        result.at[i] = expr_integer(op, value, count);
        if (rotates)
            result.at[i] =
                expr_integer(OP_OR, result.at[i],
                             expr_integer(op == OP_SHL ? OP_SHR : OP_SHL, value,
                                          expr_sub(expr_like(count, shape->bits), count)));
    }
    simd_write(simd, &result);
    return true;
}

static bool compare_into_flags(const struct simd *simd, const struct shape *shape)
{
    expr a = simd_read(simd, 0, shape->bits, 1).at[0], b = simd_read(simd, 1, shape->bits, 1).at[0];
    expr *flags = &simd->step->state->slots[SLOT_FLAG];
    step_forget_flags(simd->step);
    flags[FLAG_PARITY] = expr_compare(OP_FUNORD, a, b);
    flags[FLAG_EQUAL] = expr_or(expr_compare(OP_FEQ, a, b), flags[FLAG_PARITY]);
    flags[FLAG_BELOW] = expr_not(expr_compare(OP_FLE, b, a));
    flags[FLAG_BELOW_OR_EQUAL] = expr_not(expr_compare(OP_FLT, b, a));
    return true;
}

static bool is_whole_mask(expr value)
{
    return expr_is(value, 0) || expr_is(value, -1) ||
           (value->op == OP_SELECT && is_whole_mask(value->args[1]) &&
            is_whole_mask(value->args[2]));
}

/* A blend of bytes is followed only where the bytes of each element agree. */
static bool blend(const struct simd *simd, unsigned bits, bool of_bytes)
{
    const bool by_signs = !strstr(simd->name, "blendm");
    const size_t last = by_signs && !simd->is_legacy ? 2 : simd->count - 1;
    const expr *signs =
        vector_slots_of(simd, by_signs && !simd->is_legacy ? simd_operand(simd, 3)->reg.value
                                                           : ZYDIS_REGISTER_XMM0);
    if (of_bytes && is_whole_mask(signs[0]))
        bits = 64;
    const bool zeroes = simd->step->decoded.avx.mask.mode == ZYDIS_MASK_MODE_ZEROING ||
                        simd->step->decoded.avx.mask.mode == ZYDIS_MASK_MODE_CONTROL_ZEROING;
    struct elements result = simd_read(simd, last - 1, bits, simd->width / bits);
    const struct elements chosen = simd_read(simd, last, bits, result.count);
    for (unsigned i = 0; i < result.count; i++) {
        expr sign = bits == 64 ? signs[i] : expr_half(signs[i / 2], i % 2),
             zero = expr_like(sign, 0);
        if (of_bytes && !is_whole_mask(sign))
            return false;
        result.at[i] =
            expr_select(by_signs ? expr_compare(OP_LT, sign, zero) : simd_enabled(simd, i),
                        chosen.at[i], zeroes ? zero : result.at[i]);
    }
    struct simd unmasked = *simd;
    unmasked.mask = NULL;
    simd_write(&unmasked, &result);
    return true;
}

static expr compute(const struct simd *simd, const struct shape *shape, const expr values[3])
{
    expr a = values[1], b = values[2], result;
    if (is(shape, "sqrt"))
        return expr_unary(OP_FSQRT, b);
    if (is(shape, "abs"))
        return expr_abs(b);
    if (is(shape, "ternlog"))
        return logic_of(simd->immediate, values, 3);
    if ((result = fused(shape, values)) || (result = binary(shape, a, b)))
        return result;
    return condition(simd, shape, a, b);
}

static bool execute_elementwise(const struct simd *simd, struct shape *shape)
{
    if (is(shape, "comi") || is(shape, "ucomi"))
        return compare_into_flags(simd, shape);
    if (is(shape, "sll") || is(shape, "srl") || is(shape, "sra") || is(shape, "rol") ||
        is(shape, "ror"))
        return shift_all(simd, shape);
    if (simd->count < 2)
        return false;
    if (is(shape, "blendv") || is(shape, "blendm"))
        return blend(simd, shape->bits, false);

    /* Unmasked logic on floats keeps a double whole, whichever suffix it has. */
    const bool is_logic =
        is(shape, "and") || is(shape, "andn") || is(shape, "or") || is(shape, "xor");
    if ((is_logic || is(shape, "ternlog")) && !simd->mask &&
        simd->step->decoded.avx.broadcast.mode == ZYDIS_BROADCAST_MODE_INVALID) {
        shape->bits = 64;
        shape->count = simd->width / 64;
    }
    const size_t operands[] = {0, simd->count - 2, simd->count - 1};
    struct elements sources[3], result = {shape->bits, shape->count};
    for (size_t i = 3; i-- > 0;)
        sources[i] = i == 2 || is_vector_register(simd_operand(simd, operands[i]))
                         ? simd_read(simd, operands[i], shape->bits, shape->count)
                         : sources[2];
    for (unsigned i = 0; i < result.count; i++)
        if (!(result.at[i] = compute(
                  simd, shape, (expr[]){sources[0].at[i], sources[1].at[i], sources[2].at[i]})))
            return false;
    deliver(simd, shape, &result, shape->stem[0] == 'f' ? 0 : simd->count - 2);
    return true;
}

static bool spread_mask(const struct simd *simd, unsigned bits)
{
    struct elements result = {bits, simd->width / bits};
    for (unsigned i = 0; i < result.count; i++)
        result.at[i] =
            expr_mask(mask_bit(*mask_slot_of(simd, simd_operand(simd, 1)->reg.value), i), bits);
    simd_write(simd, &result);
    return true;
}

bool execute_arithmetic(struct simd *simd)
{
    struct shape shape;
    if (simd_is(simd, "pblendvb"))
        return blend(simd, 32, true);
    if (simd_is(simd, "pmovm2d pmovm2q"))
        return spread_mask(simd, has_suffix(simd->name, "q") ? 64 : 32);
    return take_apart(simd, &shape) && execute_elementwise(simd, &shape);
}
