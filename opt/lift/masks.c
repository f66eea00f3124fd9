/* AVX-512's mask registers, and the tests that turn a whole mask into flags. A
   mask is a list of conditions, or an integer where a compiler has parked one. */

#include "opt/lift/simd.h"

#include <string.h>

expr mask_bit(expr mask, unsigned bit)
{
    if (mask->op == OP_BITS)
        return bit < mask->count ? mask->args[bit] : expr_truth(mask->pool, false);
    if (mask->op == OP_SELECT)
        return expr_select(mask->args[0], mask_bit(mask->args[1], bit),
                           mask_bit(mask->args[2], bit));
    expr alone = expr_integer(OP_AND, mask, expr_like(mask, INT64_C(1) << bit));
    return expr_not(expr_compare(OP_EQ, alone, expr_like(mask, 0)));
}

expr mask_from(const expr *conditions, unsigned count)
{
    int64_t number = 0;
    for (unsigned i = 0; i < count; i++) {
        if (conditions[i]->op != OP_CONSTANT)
            return expr_apply(OP_BITS, conditions, count);
        number |= (conditions[i]->number & 1) << i;
    }
    return expr_constant(conditions[0]->pool, 64, number);
}

expr *mask_slot_of(const struct simd *simd, ZydisRegister name)
{
    return &simd->step->state->slots[SLOT_MASK + ZydisRegisterGetId(name)];
}

static bool is_mask_register(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
           ZydisRegisterGetClass(operand->reg.value) == ZYDIS_REGCLASS_MASK;
}

static expr mask_operand(const struct simd *simd, size_t operand)
{
    const ZydisDecodedOperand *source = simd_operand(simd, operand);
    return is_mask_register(source) ? *mask_slot_of(simd, source->reg.value)
                                    : expr_zext(step_read(simd->step, simd->operands[operand]));
}

static void set_test_flags(struct step *step, expr zero, expr carry)
{
    step_forget_flags(step);
    step->state->slots[SLOT_FLAG + FLAG_EQUAL] = zero;
    step->state->slots[SLOT_FLAG + FLAG_BELOW] = carry;
}

static expr is_zero(expr value)
{
    return expr_compare(OP_EQ, value, expr_like(value, 0));
}

static void test_vectors(const struct simd *simd)
{
    const struct elements a = simd_read(simd, 0, 64, simd->width / 64);
    const struct elements b = simd_read(simd, 1, 64, simd->width / 64);
    expr none = expr_truth(a.at[0]->pool, true);
    for (unsigned i = 0; i < a.count; i++)
        none = expr_and(none, is_zero(expr_integer(OP_AND, a.at[i], b.at[i])));
    set_test_flags(simd->step, none, simd->step->lift->unknown_flag);
}

static void test_masks(const struct simd *simd, unsigned bits)
{
    expr a = mask_operand(simd, 0), b = mask_operand(simd, 1);
    expr none = expr_truth(a->pool, true), all = none;
    for (unsigned i = 0; i < bits; i++) {
        expr either = expr_or(mask_bit(a, i), mask_bit(b, i));
        none = expr_and(none, expr_not(either));
        all = expr_and(all, either);
    }
    set_test_flags(simd->step, none, all);
}

static void move_mask(const struct simd *simd, unsigned bits)
{
    expr value = mask_operand(simd, 1);
    if (value->op == OP_BITS)
        value = mask_from(value->args, value->count < bits ? (unsigned)value->count : bits);
    else if (bits < 64)
        value = expr_integer(OP_AND, value, expr_like(value, (INT64_C(1) << bits) - 1));
    if (is_mask_register(simd_operand(simd, 0)))
        *mask_slot_of(simd, simd_operand(simd, 0)->reg.value) = value;
    else
        step_write(simd->step, simd->operands[0], value);
}

/* NULL if the stem is not that of a mask instruction. */
static expr result_bit(const struct simd *simd, const char *stem, unsigned bit, unsigned bits)
{
    expr left = mask_operand(simd, 1), right = mask_operand(simd, simd->count - 1);
    expr a = mask_bit(left, bit), b = mask_bit(right, bit), never = expr_like(a, 0);
    const unsigned by = simd->immediate;
    if (strcmp(stem, "and") == 0 || strcmp(stem, "andn") == 0)
        return expr_and(stem[3] ? expr_not(a) : a, b);
    if (strcmp(stem, "xor") == 0 || strcmp(stem, "xnor") == 0)
        return expr_select(stem[3] ? expr_not(a) : a, expr_not(b), b);
    if (strcmp(stem, "or") == 0)
        return expr_or(a, b);
    if (strcmp(stem, "not") == 0)
        return expr_not(a);
    if (strcmp(stem, "shiftr") == 0)
        return bit + by < bits ? mask_bit(left, bit + by) : never;
    if (strcmp(stem, "shiftl") == 0)
        return bit >= by ? mask_bit(left, bit - by) : never;
    if (strcmp(stem, "unpckb") == 0)
        return bit < 8 ? b : mask_bit(left, bit - 8);
    return NULL;
}

bool execute_mask_operation(struct simd *simd)
{
    if (simd_is(simd, "ptest")) {
        test_vectors(simd);
        return true;
    }
    if (simd->name[0] != 'k' || simd->count < 2)
        return false;
    const size_t length = strlen(simd->name);
    const char *stem = arena_strndup(simd->step->lift->arena, simd->name + 1, length - 2);
    const char size = simd->name[length - 1];
    const unsigned bits = size == 'b' ? 8 : size == 'w' ? 16 : size == 'd' ? 32 : 64;
    if (strcmp(stem, "mov") == 0) {
        move_mask(simd, bits);
        return true;
    }
    if (bits > MAX_ELEMENTS)
        return false;
    if (strcmp(stem, "ortest") == 0) {
        test_masks(simd, bits);
        return true;
    }
    expr conditions[MAX_ELEMENTS];
    for (unsigned i = 0; i < bits; i++)
        if (!(conditions[i] = result_bit(simd, stem, i, bits)))
            return false;
    *mask_slot_of(simd, simd_operand(simd, 0)->reg.value) = mask_from(conditions, bits);
    return true;
}
