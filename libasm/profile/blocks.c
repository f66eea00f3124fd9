/* Cuts code into blocks, each of which gets one probe. A block is entered only at its
   top and left only at its end, and its addresses all follow from the registers that the
   probe saw. To make that go far, each general register is followed through copies and
   the addition of constants. */

#include "config.h"

#include "libasm/profile/profiler.h"

#include <string.h>

/* A block ends at the first chance after the one length, and at the other without fail. */
enum { LONG_BLOCK = 64, LONGEST_BLOCK = 2048 };

/* A register's value: what register SOURCE held at the probe, plus OFFSET. */
struct value {
    uint8_t source; /* PROBE_NO_REGISTER if it is not known */
    uint64_t offset;
};

struct cutter {
    struct arena *arena;
    struct section_probes *result;
    bool copies_backwards;

    /* The open block; it has no hook if there is none. */
    struct probe probe;
    struct probe_block block;
    const char *callee;
    uint64_t start; /* the offset in the section where the probe goes */
    VECTOR(struct probe_instruction) instructions;
    VECTOR(struct probe_address) addresses;
    struct value values[PROBE_FLAGS];
};

static void close_block(struct cutter *cutter)
{
    if (!cutter->probe.hook)
        return;
    struct text *text = &cutter->result->descriptions;
    cutter->probe.description = text->length;
    VECTOR_PUSH(cutter->arena, &cutter->result->probes, cutter->probe);
    cutter->probe.hook = NULL;

    cutter->block.instruction_count = (uint16_t)cutter->instructions.count;
    cutter->block.address_count = (uint16_t)cutter->addresses.count;
    text_append(text, (const char *)&cutter->block, sizeof cutter->block);
    VECTOR_EACH(instruction, &cutter->instructions)
        text_append(text, (const char *)instruction, sizeof *instruction);
    VECTOR_EACH(address, &cutter->addresses)
        text_append(text, (const char *)address, sizeof *address);
    text_puts(text, cutter->callee);
    do
        text_append(text, "", 1);
    while (text->length % sizeof(uint64_t));
}

static void open_block(struct cutter *cutter, struct hook *hook, size_t statement, uint64_t start)
{
    close_block(cutter);
    cutter->probe = (struct probe){hook, statement};
    cutter->block = (struct probe_block){.version = PROBE_FORMAT_VERSION};
    cutter->callee = "";
    cutter->start = start;
    cutter->instructions.count = cutter->addresses.count = 0;
    for (size_t i = 0; i < COUNT_OF(cutter->values); i++)
        cutter->values[i] = (struct value){(uint8_t)i};
}

static bool is_known(const struct cutter *cutter, uint8_t number)
{
    return number == PROBE_NO_REGISTER || cutter->values[number].source != PROBE_NO_REGISTER;
}

static bool can_locate(const struct cutter *cutter, const struct probe_address *address)
{
    return is_known(cutter, address->base) && is_known(cutter, address->index) &&
           is_known(cutter, address->mask);
}

static void restate(const struct cutter *cutter, uint8_t *number, uint64_t scale, int64_t *constant)
{
    if (*number == PROBE_NO_REGISTER)
        return;
    const struct value value = cutter->values[*number];
    *constant = (int64_t)((uint64_t)*constant + value.offset * scale);
    *number = value.source;
}

static void add_instruction(struct cutter *cutter, const struct described_insn *description,
                            uint64_t offset)
{
    struct probe_instruction instruction = description->instruction;
    for (size_t i = 0; i < description->access_count; i++) {
        struct probe_address address = description->accesses[i].address;
        if (!can_locate(cutter, &address))
            continue;
        restate(cutter, &address.base, 1, &address.constant);
        restate(cutter, &address.index, address.scale, &address.constant);
        if (address.field_bytes)
            address.field_at += (uint16_t)(offset - cutter->start);
        VECTOR_PUSH(cutter->arena, &cutter->addresses, address);
        uint8_t *count = description->accesses[i].loads ? &instruction.loads : &instruction.stores;
        *count = (uint8_t)(*count + (address.index_bytes ? address.lanes : 1));
    }
    if (description->kind != PROBE_PLAIN && !cutter->instructions.count) {
        const int bytes = description->decoded.operand_width / 8;
        cutter->block.kind = (uint8_t)description->kind;
        if (description->kind == PROBE_COPY || description->kind == PROBE_FILL)
            cutter->block.step = (int8_t)(cutter->copies_backwards ? -bytes : bytes);
        cutter->callee = description->callee;
    }
    VECTOR_PUSH(cutter->arena, &cutter->instructions, instruction);
}

static bool is_whole_gpr(ZydisRegister name)
{
    return name >= ZYDIS_REGISTER_RAX && name <= ZYDIS_REGISTER_R15;
}

/* Does the instruction set register *TO to another, or itself, plus a constant? */
static bool is_step(const struct described_insn *description, ZydisRegister *to, struct value *step)
{
    const ZydisMnemonic mnemonic = description->decoded.mnemonic;
    const ZydisDecodedOperand *first = &description->operands[0], *second = first + 1;
    const ZydisRegister written =
        first->type == ZYDIS_OPERAND_TYPE_REGISTER ? first->reg.value : ZYDIS_REGISTER_NONE;
    ZydisRegister from = *to = written;
    int64_t offset = 0;
    if (mnemonic == ZYDIS_MNEMONIC_PUSH ||
        (mnemonic == ZYDIS_MNEMONIC_POP && written != ZYDIS_REGISTER_RSP)) {
        from = *to = ZYDIS_REGISTER_RSP;
        offset =
            (mnemonic == ZYDIS_MNEMONIC_PUSH ? -1 : 1) * description->decoded.operand_width / 8;
    } else if (mnemonic == ZYDIS_MNEMONIC_INC || mnemonic == ZYDIS_MNEMONIC_DEC) {
        offset = mnemonic == ZYDIS_MNEMONIC_INC ? 1 : -1;
    } else if ((mnemonic == ZYDIS_MNEMONIC_ADD || mnemonic == ZYDIS_MNEMONIC_SUB) &&
               second->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        offset = mnemonic == ZYDIS_MNEMONIC_ADD ? second->imm.value.s : -second->imm.value.s;
    } else if (mnemonic == ZYDIS_MNEMONIC_MOV && second->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        from = second->reg.value;
    } else if (mnemonic == ZYDIS_MNEMONIC_LEA && second->mem.index == ZYDIS_REGISTER_NONE) {
        from = second->mem.base;
        offset = second->mem.disp.value;
    } else {
        return false;
    }
    *step = (struct value){describe_register(from), (uint64_t)offset};
    return is_whole_gpr(*to) && is_whole_gpr(from) && !description->reference;
}

static void forget(struct cutter *cutter, size_t first, uint32_t registers)
{
    for (; registers; registers &= registers - 1)
        cutter->values[first + (size_t)__builtin_ctz(registers)].source = PROBE_NO_REGISTER;
}

static void follow(struct cutter *cutter, const struct described_insn *description)
{
    ZydisRegister to = ZYDIS_REGISTER_NONE;
    struct value step = {0};
    const bool steps = is_step(description, &to, &step);
    if (steps)
        step = (struct value){cutter->values[step.source].source,
                              cutter->values[step.source].offset + step.offset};

    const struct x86_registers *writes = &description->effects.writes;
    forget(cutter, PROBE_GENERAL, writes->gprs);
    forget(cutter, PROBE_MASK, writes->masks);
    for (size_t part = 0; part < X86_VECTOR_PARTS; part++)
        forget(cutter, PROBE_VECTOR, writes->vectors[part]);
    if (steps)
        cutter->values[describe_register(to)] = step;

    const ZydisMnemonic mnemonic = description->decoded.mnemonic;
    if (mnemonic == ZYDIS_MNEMONIC_STD || mnemonic == ZYDIS_MNEMONIC_CLD)
        cutter->copies_backwards = mnemonic == ZYDIS_MNEMONIC_STD;
}

static bool wants_probe(const struct cutter *cutter, const struct spot *spot,
                        const struct described_insn *description)
{
    if (!cutter->probe.hook || spot->is_entry || description->kind != PROBE_PLAIN ||
        cutter->instructions.count >= LONG_BLOCK)
        return true;
    for (size_t i = 0; i < description->access_count; i++)
        if (!can_locate(cutter, &description->accesses[i].address))
            return true;
    return false;
}

static void add_code(struct cutter *cutter, const struct survey_section *section,
                     const struct survey_insn *insn, const struct spot *spot)
{
    struct described_insn description;
    describe_insn(section, insn, spot->is_tls, &description);
    /* An indirect branch must find its endbr64 first. */
    const bool leads = description.decoded.mnemonic == ZYDIS_MNEMONIC_ENDBR64;
    struct hook *hook = leads ? spot->after : spot->hook;
    if (hook && wants_probe(cutter, spot, &description))
        open_block(cutter, hook, insn->statement, insn->offset + (leads ? insn->length : 0));
    if (!cutter->probe.hook)
        return;
    add_instruction(cutter, &description, insn->offset);
    follow(cutter, &description);
    if (description.effects.control != X86_NEXT || description.kind != PROBE_PLAIN ||
        cutter->instructions.count == LONGEST_BLOCK)
        close_block(cutter);
}

void blocks_cut(struct arena *arena, const struct survey_section *section, const struct spot *spots,
                struct section_probes *result)
{
    *result = (struct section_probes){.descriptions.arena = arena};
    struct cutter cutter = {.arena = arena, .result = result};
    for (size_t i = 0; i < section->insns.count; i++) {
        if (spots[i].is_code)
            add_code(&cutter, section, &section->insns.items[i], &spots[i]);
        else
            close_block(&cutter);
    }
    close_block(&cutter);
}
