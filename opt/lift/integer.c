/* The meaning of x86's integer instructions.

   Flags are kept as the conditions that jumps test, so "cmp; jle" is a single
   comparison of the two operands. A flag that compilers do not use after some
   instruction is left unknown, and testing it refuses the loop. */

#include "opt/lift/step.h"

static unsigned width_of(const struct step *step)
{
    return step->operands[0].size;
}

static expr shift_by(enum op op, expr value, unsigned count)
{
    return expr_integer(op, value, expr_like(value, count));
}

/* The low BITS of a 32-bit value, extended. */
static expr extended(expr value, unsigned bits, bool is_signed)
{
    if (bits >= 32)
        return value;
    if (is_signed)
        return shift_by(OP_SAR, shift_by(OP_SHL, value, 32 - bits), 32 - bits);
    return expr_integer(OP_AND, value, expr_like(value, (1 << bits) - 1));
}

static expr *flags_of(struct step *step)
{
    return &step->state->slots[SLOT_FLAG];
}

static void set_result_flags(struct step *step, expr result)
{
    expr zero = expr_like(result, 0);
    step_forget_flags(step);
    flags_of(step)[FLAG_EQUAL] = expr_compare(OP_EQ, extended(result, width_of(step), false), zero);
    flags_of(step)[FLAG_SIGN] = expr_compare(OP_LT, extended(result, width_of(step), true), zero);
}

static void set_signed_flags(struct step *step, expr a, expr b)
{
    a = extended(a, width_of(step), true);
    b = extended(b, width_of(step), true);
    flags_of(step)[FLAG_LESS] = expr_compare(OP_LT, a, b);
    flags_of(step)[FLAG_LESS_OR_EQUAL] = expr_at_most(OP_LT, a, b);
}

static void set_compare_flags(struct step *step, expr a, expr b)
{
    set_result_flags(step, expr_sub(a, b));
    set_signed_flags(step, a, b);
    flags_of(step)[FLAG_EQUAL] = expr_compare(OP_EQ, a, b);
    flags_of(step)[FLAG_BELOW] = expr_compare(OP_ULT, a, b);
    flags_of(step)[FLAG_BELOW_OR_EQUAL] = expr_at_most(OP_ULT, a, b);
}

static void set_add_flags(struct step *step, expr a, expr b)
{
    expr sum = expr_add(a, b), negated = expr_scale(b, -1);
    set_result_flags(step, sum);
    if (width_of(step) < 32)
        return;
    expr falls = expr_compare(OP_LT, b, expr_like(b, 0));
    flags_of(step)[FLAG_OVERFLOW] =
        expr_select(expr_compare(OP_LT, sum, a), expr_not(falls), falls);
    /* Adding a constant compares with its negation, if it has one. */
    if (b->op == OP_CONSTANT && negated != b) {
        set_signed_flags(step, a, negated);
        flags_of(step)[FLAG_BELOW] = expr_at_most(OP_ULT, negated, a);
    } else {
        flags_of(step)[FLAG_BELOW] = expr_compare(OP_ULT, sum, a);
    }
}

static void add_or_subtract(struct step *step, bool subtracts, bool writes)
{
    expr a = step_read(step, 0), b = step_read(step, 1);
    if (writes)
        step_write(step, 0, subtracts ? expr_sub(a, b) : expr_add(a, b));
    (subtracts ? set_compare_flags : set_add_flags)(step, a, b);
}

static void with_carry(struct step *step, bool subtracts)
{
    expr carry = flags_of(step)[FLAG_BELOW];
    if (expr_mentions(carry, step->lift->unknown_flag->args[0]))
        lift_refuse(step->lift, "it uses a carry that is not followed");
    expr a = step_read(step, 0), b = step_read(step, 1), borrow = expr_mask(carry, a->bits);
    expr result = subtracts ? expr_add(expr_sub(a, b), borrow) : expr_sub(expr_add(a, b), borrow);
    step_write(step, 0, result);
    set_result_flags(step, result);
}

static void increment(struct step *step, int64_t amount)
{
    expr a = step_read(step, 0), carry = flags_of(step)[FLAG_BELOW];
    step_write(step, 0, expr_offset(a, amount));
    set_add_flags(step, a, expr_like(a, amount));
    flags_of(step)[FLAG_BELOW] = carry;
}

static void logic(struct step *step, enum op op, expr a, expr b, bool writes)
{
    expr result = expr_integer(op, a, b);
    if (writes)
        step_write(step, 0, result);
    set_compare_flags(step, result, expr_like(result, 0));
}

static expr shift_count(struct step *step, size_t operand, expr value)
{
    expr count = expr_resize(step_read(step, operand), value->bits);
    return expr_integer(OP_AND, count, expr_like(count, value->bits - 1));
}

static void shift(struct step *step, enum op op)
{
    const bool is_three_operand = step->decoded.operand_count_visible == 3;
    expr value = extended(step_read(step, is_three_operand), width_of(step), op == OP_SAR);
    expr count = shift_count(step, 1 + is_three_operand, value);
    expr result = expr_integer(op, value, count);
    step_write(step, 0, result);
    if (is_three_operand)
        return;
    if (count->op == OP_CONSTANT && count->number != 0)
        set_result_flags(step, result);
    else
        step_forget_flags(step);
}

static bool rotate(struct step *step, enum op first, enum op second)
{
    const bool is_three_operand = step->decoded.operand_count_visible == 3;
    expr value = step_read(step, is_three_operand);
    expr count = shift_count(step, 1 + is_three_operand, value);
    expr rest = expr_sub(expr_like(count, value->bits), count);
    step_write(
        step, 0,
        expr_integer(OP_OR, expr_integer(first, value, count), expr_integer(second, value, rest)));
    if (!is_three_operand)
        step_forget_flags(step);
    return width_of(step) >= 32;
}

/* OP is what happens to the bit, or OP_CONSTANT for nothing. */
static bool bit_test(struct step *step, enum op op)
{
    if (step->operands[0].type != ZYDIS_OPERAND_TYPE_REGISTER || width_of(step) < 32)
        return false;
    expr value = step_read(step, 0);
    expr bit = expr_integer(OP_SHL, expr_like(value, 1), shift_count(step, 1, value));
    if (op != OP_CONSTANT)
        step_write(step, 0, expr_integer(op, value, op == OP_AND ? expr_complement(bit) : bit));
    step_forget_flags(step);
    flags_of(step)[FLAG_BELOW] =
        expr_not(expr_compare(OP_EQ, expr_integer(OP_AND, value, bit), expr_like(value, 0)));
    return true;
}

static bool multiply(struct step *step)
{
    const size_t count = step->decoded.operand_count_visible;
    if (count == 1)
        return lift_refuse(step->lift, "it has a double-width multiplication");
    expr a = step_read(step, count - 2);
    step_write(step, 0, expr_mul(a, step_read(step, count - 1)));
    step_forget_flags(step);
    return true;
}

static expr sign_of(expr value)
{
    return shift_by(OP_SAR, value, value->bits - 1);
}

static bool divide(struct step *step, bool is_signed)
{
    expr *gprs = &step->state->slots[SLOT_GPR];
    expr divisor = step_read(step, 0), low = expr_resize(gprs[X86_RAX], divisor->bits);
    expr high = expr_resize(gprs[X86_RDX], divisor->bits);
    if (width_of(step) < 32 || high != (is_signed ? sign_of(low) : expr_like(low, 0)))
        return lift_refuse(step->lift, "it divides a value that is not as wide as a lane");
    gprs[X86_RAX] = expr_zext(step_divide(step, is_signed ? OP_DIV : OP_UDIV, low, divisor));
    gprs[X86_RDX] = expr_zext(step_divide(step, is_signed ? OP_REM : OP_UREM, low, divisor));
    step_forget_flags(step);
    return true;
}

static bool execute_move(struct step *step)
{
    expr *gprs = &step->state->slots[SLOT_GPR];
    const ZydisDecodedOperand *operands = step->operands;
    switch (step->decoded.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVZX:
        step_write(step, 0, step_read(step, 1));
        return true;
    case ZYDIS_MNEMONIC_MOVSX:
    case ZYDIS_MNEMONIC_MOVSXD:
        step_write(step, 0, expr_sext(extended(step_read(step, 1), operands[1].size, true)));
        return true;
    case ZYDIS_MNEMONIC_LEA:
        step_write(step, 0, step_address(step, 1));
        return true;
    case ZYDIS_MNEMONIC_XCHG: {
        expr a = step_read(step, 0), b = step_read(step, 1);
        step_write(step, 0, b);
        step_write(step, 1, a);
        return operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
               operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER;
    }
    case ZYDIS_MNEMONIC_CDQE:
        gprs[X86_RAX] = expr_sext(expr_half(gprs[X86_RAX], 0));
        return true;
    case ZYDIS_MNEMONIC_CDQ:
        gprs[X86_RDX] = expr_zext(sign_of(expr_half(gprs[X86_RAX], 0)));
        return true;
    case ZYDIS_MNEMONIC_CQO:
        gprs[X86_RDX] = sign_of(gprs[X86_RAX]);
        return true;
    default:
        break;
    }
    if (step->decoded.meta.category == ZYDIS_CATEGORY_CMOV) {
        expr moved = step_read(step, 1);
        step_write(step, 0, expr_select(step_condition(step), moved, step_read(step, 0)));
    } else if (step->decoded.meta.category == ZYDIS_CATEGORY_SETCC) {
        expr one = step_constant(step, 32, 1);
        step_write(step, 0, expr_select(step_condition(step), one, expr_like(one, 0)));
    } else {
        return false;
    }
    return true;
}

static bool execute_logic(struct step *step)
{
    const ZydisMnemonic mnemonic = step->decoded.mnemonic;
    switch (mnemonic) {
    case ZYDIS_MNEMONIC_AND:
    case ZYDIS_MNEMONIC_TEST:
    case ZYDIS_MNEMONIC_OR:
    case ZYDIS_MNEMONIC_XOR: {
        enum op op = mnemonic == ZYDIS_MNEMONIC_OR    ? OP_OR
                     : mnemonic == ZYDIS_MNEMONIC_XOR ? OP_XOR
                                                      : OP_AND;
        expr a = step_read(step, 0);
        logic(step, op, a, step_read(step, 1), mnemonic != ZYDIS_MNEMONIC_TEST);
        return true;
    }
    case ZYDIS_MNEMONIC_ANDN: {
        expr a = expr_complement(step_read(step, 1));
        logic(step, OP_AND, a, step_read(step, 2), true);
        return true;
    }
    case ZYDIS_MNEMONIC_NOT: {
        /* Of an index, the complement is best seen as the affine -1 - x. */
        expr a = step_read(step, 0);
        step_write(step, 0,
                   a->traits & HAS_LOAD ? expr_complement(a) : expr_sub(expr_like(a, -1), a));
        return true;
    }
    case ZYDIS_MNEMONIC_SHL:
    case ZYDIS_MNEMONIC_SHLX:
        shift(step, OP_SHL);
        return true;
    case ZYDIS_MNEMONIC_SHR:
    case ZYDIS_MNEMONIC_SHRX:
        shift(step, OP_SHR);
        return true;
    case ZYDIS_MNEMONIC_SAR:
    case ZYDIS_MNEMONIC_SARX:
        shift(step, OP_SAR);
        return true;
    case ZYDIS_MNEMONIC_ROL:
        return rotate(step, OP_SHL, OP_SHR);
    case ZYDIS_MNEMONIC_ROR:
    case ZYDIS_MNEMONIC_RORX:
        return rotate(step, OP_SHR, OP_SHL);
    case ZYDIS_MNEMONIC_BT:
        return bit_test(step, OP_CONSTANT);
    case ZYDIS_MNEMONIC_BTC:
        return bit_test(step, OP_XOR);
    case ZYDIS_MNEMONIC_BTR:
        return bit_test(step, OP_AND);
    case ZYDIS_MNEMONIC_BTS:
        return bit_test(step, OP_OR);
    default:
        return false;
    }
}

bool execute_integer(struct step *step)
{
    const ZydisMnemonic mnemonic = step->decoded.mnemonic;
    switch (mnemonic) {
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_CMP:
        add_or_subtract(step, mnemonic != ZYDIS_MNEMONIC_ADD, mnemonic != ZYDIS_MNEMONIC_CMP);
        return true;
    case ZYDIS_MNEMONIC_ADC:
    case ZYDIS_MNEMONIC_SBB:
        with_carry(step, mnemonic == ZYDIS_MNEMONIC_SBB);
        return true;
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_DEC:
        increment(step, mnemonic == ZYDIS_MNEMONIC_INC ? 1 : -1);
        return true;
    case ZYDIS_MNEMONIC_NEG: {
        expr a = step_read(step, 0);
        step_write(step, 0, expr_scale(a, -1));
        set_compare_flags(step, expr_like(a, 0), a);
        return true;
    }
    case ZYDIS_MNEMONIC_IMUL:
    case ZYDIS_MNEMONIC_MUL:
        return multiply(step);
    case ZYDIS_MNEMONIC_DIV:
    case ZYDIS_MNEMONIC_IDIV:
        return divide(step, mnemonic == ZYDIS_MNEMONIC_IDIV);
    default:
        return execute_move(step) || execute_logic(step);
    }
}
