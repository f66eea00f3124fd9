/* One instruction's operands, read from and written to the symbolic state. */

#include "opt/lift/step.h"

#include <elf.h>
#include <string.h>

expr step_constant(const struct step *step, unsigned bits, int64_t number)
{
    return expr_constant(step->lift->pool, bits, number);
}

static const char *mnemonic_of(const struct step *step)
{
    return ZydisMnemonicGetString(step->decoded.mnemonic);
}

expr step_condition(struct step *step)
{
    const unsigned code = step->decoded.opcode & 15;
    expr flag = step->state->slots[SLOT_FLAG + code / 2];
    if (expr_mentions(flag, step->lift->unknown_flag->args[0]))
        lift_refuse(step->lift, "'%s' tests a flag that is not followed", mnemonic_of(step));
    return code & 1 ? expr_not(flag) : flag;
}

void step_forget_flags(struct step *step)
{
    for (unsigned flag = 0; flag < FLAG_COUNT; flag++)
        step->state->slots[SLOT_FLAG + flag] = step->lift->unknown_flag;
}

expr step_symbol(struct step *step, const struct survey_symbol *symbol)
{
    if (symbol && symbol->name)
        return expr_symbol(step->lift->pool, symbol);
    lift_refuse(step->lift, "it uses an address that has no name");
    return step_constant(step, 64, 0);
}

expr step_divide(struct step *step, enum op op, expr dividend, expr divisor)
{
    /* Lanes that do not get here must not trap. */
    expr result =
        expr_integer(op, dividend, expr_select(step->path, divisor, expr_like(divisor, 1)));
    expr_list_add(&step->lift->divisions, result);
    step->lift->effects++;
    return result;
}

static expr *gpr_slot(struct step *step, ZydisRegister name)
{
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    bool is_high_byte = name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH;
    if (ZydisRegisterGetClass(whole) == ZYDIS_REGCLASS_GPR64 && !is_high_byte)
        return &step->state->slots[SLOT_GPR + ZydisRegisterGetId(whole)];
    lift_refuse(step->lift, "it uses the register %s", ZydisRegisterGetString(name));
    return &step->state->slots[SLOT_GPR];
}

static const struct survey_reference *reference_in(const struct step *step, unsigned field_offset)
{
    if (field_offset == 0)
        return NULL;
    return survey_reference_at(step->section, step->insn->offset + field_offset);
}

static const struct survey_reference *displacement_reference(const struct step *step)
{
    return reference_in(step, step->decoded.raw.disp.size ? step->decoded.raw.disp.offset : 0);
}

static expr referent(struct step *step, const struct survey_reference *reference)
{
    const uint64_t end = step->insn->offset + step->insn->length;
    int64_t addend = reference->addend;
    if (reference->type == R_X86_64_PC32)
        addend += (int64_t)(end - reference->offset);
    else if (reference->type != R_X86_64_32 && reference->type != R_X86_64_32S &&
             reference->type != R_X86_64_64)
        lift_refuse(step->lift, "it has a thread-local or other unusual reference");
    return expr_offset(step_symbol(step, reference->symbol), addend);
}

expr step_address(struct step *step, size_t operand)
{
    const ZydisDecodedOperandMem *memory = &step->operands[operand].mem;
    const struct survey_reference *reference = displacement_reference(step);
    const bool relative = memory->base == ZYDIS_REGISTER_RIP;
    if (memory->segment == ZYDIS_REGISTER_FS || memory->segment == ZYDIS_REGISTER_GS)
        lift_refuse(step->lift, "it uses thread-local memory");
    if (relative != (reference && reference->type == R_X86_64_PC32))
        lift_refuse(step->lift, "it has an unusual relative address");

    expr address =
        reference ? referent(step, reference) : step_constant(step, 64, memory->disp.value);
    if (memory->base != ZYDIS_REGISTER_NONE && !relative)
        address = expr_add(address, *gpr_slot(step, memory->base));
    if (memory->index != ZYDIS_REGISTER_NONE && memory->type != ZYDIS_MEMOP_TYPE_VSIB)
        address = expr_add(address, expr_scale(*gpr_slot(step, memory->index), memory->scale));
    return step->decoded.address_width == 32 ? expr_zext(expr_half(address, 0)) : address;
}

static bool is_got_slot(const struct survey_reference *reference)
{
    return reference && reference->addend == -4 &&
           (reference->type == R_X86_64_GOTPCREL || reference->type == R_X86_64_GOTPCRELX ||
            reference->type == R_X86_64_REX_GOTPCRELX);
}

static bool has_lane_width(struct step *step, unsigned bits)
{
    return bits >= 32 ||
           lift_refuse(step->lift, "it has %u-bit elements, and lanes are 32 or 64 bits", bits);
}

static expr narrowed(expr value, unsigned bits)
{
    value = expr_resize(value, bits == 64 ? 64 : 32);
    return bits >= 32 ? value : expr_integer(OP_AND, value, expr_like(value, (1 << bits) - 1));
}

expr step_read(struct step *step, size_t operand)
{
    const ZydisDecodedOperand *source = &step->operands[operand];
    if (source->type == ZYDIS_OPERAND_TYPE_REGISTER)
        return narrowed(*gpr_slot(step, source->reg.value), source->size);
    if (source->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        const struct survey_reference *reference =
            reference_in(step, step->decoded.raw.imm[0].offset);
        if (reference && reference->type == R_X86_64_PC32)
            lift_refuse(step->lift, "it has a constant that depends on where the code is");
        return narrowed(reference ? referent(step, reference)
                                  : step_constant(step, 64, source->imm.value.s),
                        step->decoded.operand_width);
    }
    const struct survey_reference *reference = displacement_reference(step);
    if (source->size == 64 && is_got_slot(reference))
        return step_symbol(step, reference->symbol);
    if (!has_lane_width(step, source->size))
        return step_constant(step, 32, 0);
    return memory_load(step->lift, step->state, step_address(step, operand), source->size,
                       step->path);
}

/* A 32-bit absolute address is the whole address, or the link would fail. */
static expr whole_register(const struct step *step, expr value)
{
    const struct survey_reference *reference = reference_in(step, step->decoded.raw.imm[0].offset);
    if (step->decoded.mnemonic == ZYDIS_MNEMONIC_MOV && reference &&
        reference->type == R_X86_64_32 && reference->symbol)
        return expr_offset(expr_symbol(value->pool, reference->symbol), reference->addend);
    return expr_zext(value);
}

void step_write(struct step *step, size_t operand, expr value)
{
    const ZydisDecodedOperand *target = &step->operands[operand];
    value = narrowed(value, target->size);
    if (target->type == ZYDIS_OPERAND_TYPE_MEMORY) {
        if (has_lane_width(step, target->size))
            memory_store(step->lift, step->state, step_address(step, operand), value, step->path);
        return;
    }
    expr *slot = gpr_slot(step, target->reg.value);
    if (target->size >= 32) {
        *slot = whole_register(step, value);
        return;
    }
    expr kept = expr_integer(OP_AND, expr_half(*slot, 0), expr_like(value, -(1 << target->size)));
    *slot = expr_pair(expr_integer(OP_OR, kept, value), expr_half(*slot, 1));
}

static bool does_nothing(const ZydisDecodedInstruction *decoded)
{
    switch (decoded->meta.category) {
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_WIDENOP:
    case ZYDIS_CATEGORY_PREFETCH:
    case ZYDIS_CATEGORY_UNCOND_BR:
        return true;
    case ZYDIS_CATEGORY_COND_BR:
        return (decoded->opcode & 0xf0) == 0x70 || (decoded->opcode & 0xf0) == 0x80;
    default:
        return decoded->mnemonic == ZYDIS_MNEMONIC_ENDBR64;
    }
}

/* A vector mnemonic names its elements last. Shuffles and blends of bytes serve wider ones too. */
static void refuse_instruction(struct step *step)
{
    const char *name = mnemonic_of(step);
    if (name[name[0] == 'v'] == 'p' && !strstr(name, "shuf") && !strstr(name, "blend"))
        has_lane_width(step, has_suffix(name, "b") ? 8 : has_suffix(name, "w") ? 16 : 32);
    lift_refuse(step->lift, "'%s' has no lane-wise form", name);
}

void step_execute(struct step *step, const struct survey_insn *insn)
{
    step->insn = insn;
    if (insn->kind == SURVEY_PIM) {
        execute_pim(step);
    } else if (insn->kind == SURVEY_DATA) {
        lift_refuse(step->lift, "it holds bytes that are not instructions");
    } else if (insn->kind == SURVEY_HOST) {
        survey_decode(step->section, insn, &step->decoded, step->operands);
        if (step->decoded.attributes & ZYDIS_ATTRIB_HAS_LOCK)
            lift_refuse(step->lift, "it has an atomic '%s'", mnemonic_of(step));
        else if (!does_nothing(&step->decoded) && !execute_integer(step) && !execute_simd(step))
            refuse_instruction(step);
    }
}
