/* Lining up a vector instruction's operands, and reading and writing their elements. */

#include "opt/lift/simd.h"

#include <string.h>

const ZydisDecodedOperand *simd_operand(const struct simd *simd, size_t operand)
{
    return &simd->step->operands[simd->operands[operand]];
}

static ZydisRegisterClass class_of(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? ZydisRegisterGetClass(operand->reg.value)
                                                        : ZYDIS_REGCLASS_INVALID;
}

bool is_vector_register(const ZydisDecodedOperand *operand)
{
    return class_of(operand) >= ZYDIS_REGCLASS_XMM && class_of(operand) <= ZYDIS_REGCLASS_ZMM;
}

expr *vector_slots_of(const struct simd *simd, ZydisRegister name)
{
    return &simd->step->state->slots[SLOT_VECTOR + ZydisRegisterGetId(name) * SLOTS_PER_VECTOR];
}

bool simd_is(const struct simd *simd, const char *names)
{
    return is_word_of(names, simd->name);
}

expr simd_enabled(const struct simd *simd, unsigned element)
{
    return simd->mask ? mask_bit(simd->mask, element) : expr_truth(simd->step->lift->pool, true);
}

static expr element_of(const expr *slots, unsigned bits, unsigned element)
{
    return bits == 64 ? slots[element] : expr_half(slots[element / 2], element % 2);
}

static expr address_of(const struct simd *simd, size_t operand, unsigned bits)
{
    expr address = step_address(simd->step, simd->operands[operand]);
    simd->step->lift->is_packed |= bits >= 128 && expr_varies(address);
    return address;
}

struct elements simd_read(const struct simd *simd, size_t operand, unsigned bits, unsigned count)
{
    struct step *step = simd->step;
    const ZydisDecodedOperand *source = simd_operand(simd, operand);
    struct elements elements = {bits, count};
    if (source->type != ZYDIS_OPERAND_TYPE_MEMORY) {
        for (unsigned i = 0; i < count; i++)
            elements.at[i] = is_vector_register(source)
                                 ? element_of(vector_slots_of(simd, source->reg.value), bits, i)
                                 : expr_resize(step_read(step, simd->operands[operand]), bits);
        return elements;
    }
    const bool repeats = step->decoded.avx.broadcast.mode != ZYDIS_BROADCAST_MODE_INVALID &&
                         !step->decoded.avx.broadcast.is_static;
    if (count == 1 && bits == 64 && !simd->mask && source->size == 64) {
        elements.at[0] = step_read(step, simd->operands[operand]); /* it may be a GOT slot */
        return elements;
    }
    expr address = address_of(simd, operand, repeats ? bits : bits * count);
    for (unsigned i = 0; i < count; i++)
        elements.at[i] =
            memory_load(step->lift, step->state, expr_offset(address, repeats ? 0 : i * bits / 8),
                        bits, expr_and(step->path, simd_enabled(simd, i)));
    return elements;
}

static bool is_left_over(expr value)
{
    return (value->op == OP_LOW || value->op == OP_HIGH ? value->args[0] : value)->op == OP_PHI;
}

static expr drop_left_overs(expr node, void *data)
{
    expr enabled = data;
    if (!(node->traits & HAS_DATA) || node->op == OP_LOAD)
        return node;
    for (int arm = 1; node->op == OP_SELECT && arm <= 2; arm++)
        if (is_left_over(node->args[3 - arm]) &&
            expr_implies(enabled, arm == 1 ? node->args[0] : expr_not(node->args[0])))
            return node->args[arm];
    return NULL;
}

/* A masked load merges into whatever an earlier iteration left in its register. A result
   under the same mask does not depend on that. */
static expr where_enabled(const struct simd *simd, const struct elements *result, unsigned element)
{
    expr value = result->at[element];
    return simd->mask ? expr_rewrite(value, drop_left_overs, (void *)simd_enabled(simd, element))
                      : value;
}

static void write_register(const struct simd *simd, const struct elements *result, const expr *rest)
{
    expr *slots = vector_slots_of(simd, simd_operand(simd, 0)->reg.value);
    expr zero = step_constant(simd->step, 64, 0), fresh[SLOTS_PER_VECTOR];
    for (unsigned i = 0; i < SLOTS_PER_VECTOR; i++)
        fresh[i] = rest && i < 2 ? rest[i] : zero;
    const bool zeroes = simd->step->decoded.avx.mask.mode == ZYDIS_MASK_MODE_ZEROING;
    for (unsigned i = 0; i < result->count; i++) {
        expr value = where_enabled(simd, result, i);
        if (simd->mask)
            value = expr_select(simd_enabled(simd, i), value,
                                zeroes ? expr_like(value, 0) : element_of(slots, result->bits, i));
        if (result->bits == 64)
            fresh[i] = value;
        else if (i % 2)
            fresh[i / 2] = expr_pair(expr_half(fresh[i / 2], 0), value);
        else
            fresh[i / 2] = expr_pair(value, expr_half(fresh[i / 2], 1));
    }
    /* What lies beyond the loop's widest vector is not followed. */
    memcpy(slots, fresh, (simd->is_legacy ? 2 : simd->step->lift->vector_slots) * sizeof(expr));
}

void simd_write(const struct simd *simd, const struct elements *result)
{
    struct step *step = simd->step;
    const ZydisDecodedOperand *target = simd_operand(simd, 0);
    if (is_vector_register(target)) {
        write_register(simd, result, NULL);
    } else if (target->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        step_write(step, simd->operands[0], result->at[0]);
    } else {
        expr address = address_of(simd, 0, result->bits * result->count);
        for (unsigned i = 0; i < result->count; i++)
            memory_store(step->lift, step->state, expr_offset(address, i * result->bits / 8),
                         where_enabled(simd, result, i),
                         expr_and(step->path, simd_enabled(simd, i)));
    }
}

void simd_write_scalar(const struct simd *simd, expr result, size_t merged)
{
    const struct elements elements = {result->bits, 1, {result}};
    if (is_vector_register(simd_operand(simd, 0)) && is_vector_register(simd_operand(simd, merged)))
        write_register(simd, &elements,
                       vector_slots_of(simd, simd_operand(simd, merged)->reg.value));
    else
        simd_write(simd, &elements);
}

static void zero_upper_halves(struct step *step)
{
    for (unsigned vector = 0; vector < 16; vector++)
        for (unsigned place = 2; place < step->lift->vector_slots; place++)
            step->state->slots[SLOT_VECTOR + vector * SLOTS_PER_VECTOR + place] =
                step_constant(step, 64, 0);
}

bool execute_simd(struct step *step)
{
    const ZydisDecodedInstruction *decoded = &step->decoded;
    struct simd simd = {step, ZydisMnemonicGetString(decoded->mnemonic),
                        .is_legacy = decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY};
    simd.name += simd.name[0] == 'v';
    simd.width = simd.is_legacy ? 128 : decoded->avx.vector_length;
    if (decoded->mnemonic == ZYDIS_MNEMONIC_VZEROUPPER) {
        zero_upper_halves(step);
        return true;
    }

    bool names_vector = false;
    for (size_t i = 0; i < decoded->operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &step->operands[i];
        names_vector |= is_vector_register(operand) || class_of(operand) == ZYDIS_REGCLASS_MASK;
        if (class_of(operand) == ZYDIS_REGCLASS_MMX)
            return false;
        if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
            simd.immediate = operand->imm.value.u & 0xff;
            simd.has_immediate = true;
        } else if (operand->encoding == ZYDIS_OPERAND_ENCODING_MASK) {
            if (operand->reg.value != ZYDIS_REGISTER_K0)
                simd.mask = *mask_slot_of(&simd, operand->reg.value);
        } else if (simd.count < COUNT_OF(simd.operands)) {
            simd.operands[simd.count++] = i;
        }
    }
    if (!names_vector || decoded->avx.rounding.mode != ZYDIS_ROUNDING_MODE_INVALID)
        return false;
    return execute_mask_operation(&simd) || execute_transfer(&simd) || execute_shuffle(&simd) ||
           execute_conversion(&simd) || execute_arithmetic(&simd);
}
