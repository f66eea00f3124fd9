/* Finds updates, and decides whether an atomic operation could stand for each. One is

       op [m], x                          or, through registers that then die,
       op r, [m];  mov [m], r             or
       mov r, [m];  op r, x;  mov [m], r  */

#include "config.h"

#include "opt/atomics/update.h"

#include <elf.h>

enum { MAX_STEPS = 3, UPDATE_BITS = 8 * UPDATE_BYTES };

struct decoded {
    const struct survey_section *section;
    const struct survey_insn *insn;
    ZydisDecodedInstruction x86;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

/* The parts of an update. */
struct shape {
    const struct decoded *compute, *store;
    const ZydisDecodedOperand *source; /* what memory is combined with, or NULL */
    uint16_t temporaries;              /* the registers that the value passes through */
};

static bool refuse(struct update *update, const char *reason)
{
    update->refusal = reason;
    return false;
}

static int gpr_of(ZydisRegister name)
{
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return ZydisRegisterGetClass(whole) == ZYDIS_REGCLASS_GPR64 ? ZydisRegisterGetId(whole)
                                                                : PIM_NO_REGISTER;
}

static uint16_t gpr_bit(int gpr)
{
    return (uint16_t)(gpr == PIM_NO_REGISTER ? 0 : 1U << gpr);
}

/* The set that holds OPERAND, which is empty unless it is a general register. */
static uint16_t gpr_set(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? gpr_bit(gpr_of(operand->reg.value)) : 0;
}

static bool is_memory(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.type == ZYDIS_MEMOP_TYPE_MEM;
}

static bool changes_first_operand(const struct decoded *step)
{
    const ZydisOperandActions actions = step->operands[0].actions;
    return step->x86.operand_count_visible > 0 && (actions & ZYDIS_OPERAND_ACTION_MASK_READ) &&
           (actions & ZYDIS_OPERAND_ACTION_MASK_WRITE);
}

static const ZydisDecodedOperand *second_operand(const struct decoded *step)
{
    return step->x86.operand_count_visible > 1 ? &step->operands[1] : NULL;
}

static const struct survey_reference *field_reference(const struct decoded *step, uint8_t size,
                                                      uint8_t offset)
{
    return size ? survey_reference_at(step->section, step->insn->offset + offset) : NULL;
}

static const struct survey_reference *displacement_reference(const struct decoded *step)
{
    return field_reference(step, step->x86.raw.disp.size, step->x86.raw.disp.offset);
}

/* Fills in ADDRESS as far as it can. Returns why it cannot be offloaded, or NULL. */
static const char *read_address(const struct decoded *step, const ZydisDecodedOperandMem *memory,
                                struct update_address *address)
{
    const struct survey_reference *reference = displacement_reference(step);
    const bool is_relative = memory->base == ZYDIS_REGISTER_RIP;
    int64_t displacement = reference ? reference->addend : memory->disp.value;
    if (reference && is_relative)
        displacement += (int64_t)(step->insn->offset + step->insn->length - reference->offset);
    *address = (struct update_address){{.base = (int8_t)gpr_of(memory->base),
                                        .index = (int8_t)gpr_of(memory->index),
                                        .scale = memory->scale ? memory->scale : 1,
                                        .displacement = (int32_t)displacement},
                                       reference ? reference->symbol : NULL,
                                       is_relative};
    if (memory->segment == ZYDIS_REGISTER_FS || memory->segment == ZYDIS_REGISTER_GS)
        return "it is thread-local";
    const bool is_usual = reference
                              ? reference->type == (is_relative ? R_X86_64_PC32 : R_X86_64_32S) &&
                                    reference->symbol && reference->symbol->name
                              : !is_relative;
    if (!is_usual || step->x86.address_width != 64 || displacement != (int32_t)displacement)
        return "its address has an unusual form";
    return NULL;
}

/* Does STORE write what LOAD's second operand read, and from the register RESULT? */
static bool stores_back(const struct decoded *load, const struct decoded *store,
                        ZydisRegister result)
{
    const ZydisDecodedOperand *from = &load->operands[1], *to = &store->operands[0];
    if (store->x86.mnemonic != ZYDIS_MNEMONIC_MOV || !is_memory(to) || !is_memory(from) ||
        !gpr_set(&store->operands[1]) || store->operands[1].reg.value != result ||
        from->size != to->size)
        return false;
    struct update_address a, b;
    const bool is_a_usual = !read_address(load, &from->mem, &a);
    const bool is_b_usual = !read_address(store, &to->mem, &b);
    return is_a_usual == is_b_usual && a.symbol == b.symbol && a.memory.base == b.memory.base &&
           a.memory.index == b.memory.index && a.memory.scale == b.memory.scale &&
           a.memory.displacement == b.memory.displacement;
}

/* Is STEP "lea r2, [LOADED + constant]"? */
static bool offsets(const struct decoded *step, ZydisRegister loaded)
{
    const ZydisDecodedOperandMem *sum = &step->operands[1].mem;
    return step->x86.mnemonic == ZYDIS_MNEMONIC_LEA && gpr_of(sum->base) == gpr_of(loaded) &&
           sum->index == ZYDIS_REGISTER_NONE && step->x86.address_width == 64;
}

/* Returns how many of the COUNT steps make an update, or 0. */
static size_t find_shape(const struct decoded *steps, size_t count, struct shape *shape)
{
    const ZydisDecodedOperand *target = &steps[0].operands[0], *other = second_operand(&steps[0]);
    if (changes_first_operand(&steps[0]) && is_memory(target)) {
        *shape = (struct shape){&steps[0], &steps[0], other, 0};
        return 1;
    }
    if (count < 2 || !other || !gpr_set(target) || !is_memory(other))
        return 0;
    if (changes_first_operand(&steps[0])) {
        *shape = (struct shape){&steps[0], &steps[1], target, gpr_set(target)};
        return stores_back(&steps[0], &steps[1], target->reg.value) ? 2 : 0;
    }

    const ZydisDecodedOperand *result = &steps[1].operands[0];
    if (count < 3 || steps[0].x86.mnemonic != ZYDIS_MNEMONIC_MOV || !gpr_set(result) ||
        !stores_back(&steps[0], &steps[2], result->reg.value))
        return 0;
    *shape = (struct shape){&steps[1], &steps[2], second_operand(&steps[1]),
                            gpr_set(target) | gpr_set(result)};
    if (shape->source && (is_memory(shape->source) || gpr_set(shape->source) & shape->temporaries))
        return 0;
    const bool in_place =
        changes_first_operand(&steps[1]) && result->reg.value == target->reg.value;
    return in_place || offsets(&steps[1], target->reg.value) ? 3 : 0;
}

static bool read_source(const struct shape *shape, struct update *update)
{
    const struct decoded *compute = shape->compute;
    const ZydisDecodedOperand *source = shape->source;
    const bool is_lea = compute->x86.mnemonic == ZYDIS_MNEMONIC_LEA;
    update->source = PIM_NO_REGISTER;
    if (!source)
        update->constant = 1;
    else if (source->type == ZYDIS_OPERAND_TYPE_REGISTER)
        update->source = gpr_of(source->reg.value);
    else
        update->constant = is_lea ? (uint64_t)source->mem.disp.value : source->imm.value.u;

    if (is_lea ? displacement_reference(compute)
               : field_reference(compute, compute->x86.raw.imm[0].size,
                                 compute->x86.raw.imm[0].offset))
        return refuse(update, "only the linker knows its constant");
    return update->source != X86_RSP || refuse(update, "its operand is the stack pointer");
}

static bool read_addition(struct update *update, uint64_t constant_for_one)
{
    update->kind = UPDATE_INCREMENT;
    return (update->source == PIM_NO_REGISTER && update->constant == constant_for_one) ||
           refuse(update, "only an addition of 1 can be offloaded without touching other bytes");
}

static bool read_bit_change(struct update *update, bool sets, uint32_t live_flags)
{
    if (update->source != PIM_NO_REGISTER)
        return refuse(update, "its bit may lie in another word");
    update->kind = sets ? UPDATE_OR : UPDATE_AND;
    update->bit = (unsigned)(update->constant % UPDATE_BITS);
    update->constant = sets ? UINT64_C(1) << update->bit : ~(UINT64_C(1) << update->bit);
    update->tests_bit = live_flags == ZYDIS_CPUFLAG_CF;
    return true;
}

static bool read_operation(const struct shape *shape, uint32_t live_flags, struct update *update)
{
    const ZydisMnemonic mnemonic = shape->compute->x86.mnemonic;
    const bool is_alone = shape->compute == shape->store;
    switch (mnemonic) {
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_LEA:
        return read_addition(update, 1);
    case ZYDIS_MNEMONIC_DEC:
    case ZYDIS_MNEMONIC_SUB:
        return read_addition(update, UINT64_MAX);
    case ZYDIS_MNEMONIC_AND:
    case ZYDIS_MNEMONIC_OR:
        update->kind = mnemonic == ZYDIS_MNEMONIC_OR ? UPDATE_OR : UPDATE_AND;
        return true;
    case ZYDIS_MNEMONIC_BTS:
    case ZYDIS_MNEMONIC_BTR:
        return read_bit_change(update, mnemonic == ZYDIS_MNEMONIC_BTS, live_flags);
    case ZYDIS_MNEMONIC_XCHG:
    case ZYDIS_MNEMONIC_CMPXCHG:
        update->kind = mnemonic == ZYDIS_MNEMONIC_XCHG ? UPDATE_SWAP : UPDATE_COMPARE_SWAP;
        update->is_locked |= mnemonic == ZYDIS_MNEMONIC_XCHG;
        if (is_alone)
            return true;
        break;
    default:
        break;
    }
    return refuse(update, "no atomic operation does that to just its bytes");
}

static bool examine(struct arena *arena, const struct shape *shape,
                    const struct x86_registers *live, struct update *update)
{
    const ZydisDecodedOperand *memory = &shape->store->operands[0];
    const struct pim_memory *address = &update->address.memory;
    if ((update->refusal = read_address(shape->store, &memory->mem, &update->address)))
        return false;
    if (memory->size != UPDATE_BITS)
        return refuse(update,
                      arena_printf(arena, "it is %u bits wide, not %d", memory->size, UPDATE_BITS));
    if (!read_source(shape, update) || !read_operation(shape, live->flags, update))
        return false;

    const uint16_t address_gprs = gpr_bit(address->base) | gpr_bit(address->index);
    if (shape->temporaries & address_gprs)
        return refuse(update, "its address changes between the load and the store");
    if (shape->temporaries & (live->gprs | gpr_bit(X86_RSP)))
        return refuse(update, "its value is used afterwards");
    if (live->flags && !update->tests_bit && update->kind != UPDATE_COMPARE_SWAP)
        return refuse(update, "the flags are live after it");
    update->live_gprs = live->gprs;
    update->read_gprs = address_gprs | gpr_bit(update->source) |
                        (update->kind == UPDATE_COMPARE_SWAP ? gpr_bit(X86_RAX) : 0);
    return true;
}

bool match_update(struct arena *arena, const struct block *block, size_t first,
                  const struct x86_registers *live, struct update *update)
{
    struct decoded steps[MAX_STEPS] = {0};
    size_t count = 0;
    for (; count < MAX_STEPS && first + count < block->insn_count; count++) {
        struct decoded *step = &steps[count];
        step->section = block->section;
        step->insn = &block->insns[first + count];
        if (step->insn->kind != SURVEY_HOST)
            break;
        survey_decode(step->section, step->insn, &step->x86, step->operands);
    }
    struct shape shape;
    if (!count || !(count = find_shape(steps, count, &shape)))
        return false;
    *update = (struct update){count, ZydisMnemonicGetString(shape.compute->x86.mnemonic),
                              .is_locked = shape.store->x86.attributes & ZYDIS_ATTRIB_HAS_LOCK};
    examine(arena, &shape, &live[first + count - 1], update);
    return true;
}
