/* One host instruction as a model of a processor sees it: the registers that it waits
   for and provides, the kind of unit that it needs, and the memory that it touches. */

#include "config.h"

#include "libasm/profile/profiler.h"

#include <string.h>
#include <sys/param.h>

enum { WIDEST_ACCESS_BYTES = 64 };

/* Mnemonics by how they begin, after any 'v' of AVX. The first that fits counts. */
struct family {
    enum probe_class class;
    const char *beginnings;
};

static const struct family integer_families[] = {
    {PROBE_INT_DIV, "div idiv"},
    {PROBE_INT_MUL, "mul imul popcnt lzcnt tzcnt bsf bsr pdep pext crc32"},
    {PROBE_MOVE, "mov push pop leave stos lods nop endbr j call ret prefetch zero"},
    {PROBE_INT_ALU, ""}};

static const struct family vector_families[] = {
    {PROBE_CONVERT, "cvt fild fist"},
    {PROBE_FP_DIV, "div sqrt fdiv fidiv fsqrt fprem fsin fcos fptan fpatan fyl2x f2xm1"},
    {PROBE_FP_MUL, "mul fm fnm fimul pmul pmadd pdp dp rcp rsqrt scalef pclmul aes"},
    {PROBE_FP_ADD, "add sub hadd hsub min max cmp comi ucomi round rndscale range reduce "
                   "fadd fsub fiadd fisub fcom fucom"},
    {PROBE_SHUFFLE, "shuf pshuf perm unpck punpck pack align palign insert extract pinsr pextr "
                    "pslldq psrldq pmov movmsk movhlps movlhps compress pcompress expand pexpand"},
    {PROBE_MOVE, "mov kmov lddqu maskmov pmaskmov broadcast pbroadcast gather pgather scatter "
                 "pscatter fld fst fxch"},
    {PROBE_VECTOR_ALU, ""}};

static bool begins_with_any(const char *name, const char *beginnings)
{
    do {
        const size_t length = strcspn(beginnings, " ");
        if (strncmp(name, beginnings, length) == 0)
            return true;
        beginnings += length;
    } while (*beginnings++);
    return false;
}

static const char *name_of(const struct described_insn *description)
{
    const char *name = ZydisMnemonicGetString(description->decoded.mnemonic);
    return name + (*name == 'v');
}

uint8_t describe_register(ZydisRegister name)
{
    if (name >= ZYDIS_REGISTER_AL && name <= ZYDIS_REGISTER_R15)
        return (uint8_t)(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name) -
                         ZYDIS_REGISTER_RAX + PROBE_GENERAL);
    if (name >= ZYDIS_REGISTER_XMM0 && name <= ZYDIS_REGISTER_ZMM31)
        return (uint8_t)(PROBE_VECTOR + ZydisRegisterGetId(name));
    if (name >= ZYDIS_REGISTER_K0 && name <= ZYDIS_REGISTER_K7)
        return (uint8_t)(PROBE_MASK + ZydisRegisterGetId(name));
    return PROBE_NO_REGISTER;
}

static uint64_t bit_of(uint8_t number)
{
    return number == PROBE_NO_REGISTER ? 0 : UINT64_C(1) << number;
}

static uint64_t set_of(const struct x86_registers *registers)
{
    uint64_t vectors = 0;
    for (size_t part = 0; part < X86_VECTOR_PARTS; part++)
        vectors |= registers->vectors[part];
    return (uint64_t)registers->gprs << PROBE_GENERAL | vectors << PROBE_VECTOR |
           (uint64_t)registers->masks << PROBE_MASK | (registers->flags ? bit_of(PROBE_FLAGS) : 0);
}

static bool is_access(const struct described_insn *description, const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
           (operand->mem.type == ZYDIS_MEMOP_TYPE_MEM ||
            operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB) &&
           !begins_with_any(name_of(description), "nop prefetch gatherpf scatterpf");
}

static bool is_implied_stack(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
           operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN &&
           operand->mem.base == ZYDIS_REGISTER_RSP;
}

static bool uses_x87(const struct described_insn *description)
{
    return description->decoded.meta.category == ZYDIS_CATEGORY_X87_ALU ||
           description->decoded.meta.category == ZYDIS_CATEGORY_FCMOV;
}

/* A processor keeps track of the stack pointer and guesses at jumps, and waits for neither. */
static void describe_dependences(struct described_insn *description)
{
    struct probe_instruction *instruction = &description->instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    memcpy(operands, description->operands, sizeof operands);
    uint64_t ignored = 0;
    for (size_t i = 0; i < description->decoded.operand_count; i++) {
        if (!is_access(description, &operands[i]))
            continue;
        if (is_implied_stack(&operands[i]))
            ignored = bit_of(X86_RSP);
        instruction->address_reads |= bit_of(describe_register(operands[i].mem.base)) |
                                      bit_of(describe_register(operands[i].mem.index));
        operands[i].type = ZYDIS_OPERAND_TYPE_UNUSED;
    }
    struct x86_effects effects;
    x86_effects_of(&description->decoded, operands, &effects);
    instruction->address_reads &= ~ignored;
    if (effects.control == X86_CALL || effects.control == X86_RETURN ||
        description->decoded.mnemonic == ZYDIS_MNEMONIC_VZEROUPPER)
        return;
    const uint64_t x87 = uses_x87(description) ? bit_of(PROBE_X87) : 0;
    instruction->reads = (set_of(&effects.reads) & ~ignored) | x87;
    instruction->writes = (set_of(&effects.writes) & ~ignored) | x87;
}

static bool is_scalar(const char *name)
{
    if (begins_with_any(name, "p broadcast"))
        return false;
    return has_suffix(name, "ss") || has_suffix(name, "sd") || strstr(name, "ss2") ||
           strstr(name, "sd2") || strcmp(name, "movd") == 0 || strcmp(name, "movq") == 0;
}

static void describe_unit(struct described_insn *description)
{
    unsigned widest = 0, kinds = 0; /* a bit for each kind of register that it names */
    bool has_memory = false;
    for (size_t i = 0; i < description->decoded.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &description->operands[i];
        has_memory |= operand->type == ZYDIS_OPERAND_TYPE_MEMORY;
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
            operand->encoding == ZYDIS_OPERAND_ENCODING_MASK)
            continue;
        const uint8_t number = describe_register(operand->reg.value);
        kinds |= number < PROBE_VECTOR ? 1 : number < PROBE_MASK ? 2 : 4;
        if (number >= PROBE_VECTOR && number < PROBE_MASK)
            widest = MAX(
                widest, ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value) / 8U);
    }

    const char *name = name_of(description);
    const bool is_vector = kinds > 1 || uses_x87(description);
    const struct family *family = is_vector ? vector_families : integer_families;
    while (!begins_with_any(name, family->beginnings))
        family++;
    const bool rearranges =
        is_vector && family->class == PROBE_MOVE && !has_memory &&
        (__builtin_popcount(kinds) > 1 || strstr(name, "broadcast") || strstr(name, "dup"));
    description->instruction.class = (uint8_t)(rearranges ? PROBE_SHUFFLE : family->class);
    description->instruction.vector_bytes = (uint8_t)(is_scalar(name) ? 0 : widest);
}

/* The mask that can keep an access from memory altogether. */
static uint8_t mask_of(const struct described_insn *description, bool is_scattered)
{
    const ZydisDecodedInstruction *decoded = &description->decoded;
    const char *name = name_of(description);
    if (decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_VEX && is_scattered)
        return describe_register(description->operands[2].reg.value);
    if (begins_with_any(name, "maskmovp pmaskmov"))
        return describe_register(description->operands[1].reg.value);
    if (decoded->avx.mask.reg > ZYDIS_REGISTER_K0 &&
        (is_scattered || begins_with_any(name, "movap movup movdq movss movsd")))
        return describe_register(decoded->avx.mask.reg);
    return PROBE_NO_REGISTER;
}

static void describe_lanes(const struct described_insn *description,
                           const ZydisDecodedOperand *operand, struct probe_address *address)
{
    const bool is_scattered = operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB;
    const char *name = name_of(description);
    address->mask = mask_of(description, is_scattered);
    if (address->mask == PROBE_NO_REGISTER)
        return;
    address->lane_bytes = (uint8_t)(operand->element_size / 8);
    address->lanes = (uint8_t)operand->element_count;
    if (begins_with_any(name, "pmaskmov")) {
        address->lane_bytes = has_suffix(name, "q") ? 8 : 4;
        address->lanes = (uint8_t)(operand->size / 8 / address->lane_bytes);
    }
    if (is_scattered) {
        address->index_bytes = strstr(name, "erq") ? 8 : 4; /* gatherq, scatterq */
        address->lanes = (uint8_t)(description->decoded.avx.vector_length / 8 /
                                   MAX(address->index_bytes, address->lane_bytes));
    }
}

static struct probe_address address_of(const struct described_insn *description,
                                       const struct survey_insn *insn,
                                       const ZydisDecodedOperand *operand)
{
    const ZydisDecodedInstruction *decoded = &description->decoded;
    struct probe_address address = {.constant = operand->mem.disp.value,
                                    .base = describe_register(operand->mem.base),
                                    .index = describe_register(operand->mem.index),
                                    .scale = operand->mem.scale};
    const bool is_relative =
        operand->mem.base == ZYDIS_REGISTER_RIP || operand->mem.base == ZYDIS_REGISTER_EIP;
    const bool is_linked = description->reference && description->reference->offset ==
                                                         insn->offset + decoded->raw.disp.offset;
    if (is_implied_stack(operand)) {
        address.constant =
            operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? -operand->size / 8 : 0;
    } else if ((is_relative || is_linked) && operand->mem.disp.has_displacement &&
               decoded->raw.disp.size >= 32) {
        address.constant = 0;
        address.field_at = decoded->raw.disp.offset;
        address.field_bytes = decoded->raw.disp.size / 8;
        address.field_origin = (uint8_t)(is_relative ? decoded->length - address.field_at : 0);
    }
    if (operand->mem.segment == ZYDIS_REGISTER_FS)
        address.flags |= PROBE_ADDS_FS;
    if (decoded->address_width == 32 && !is_implied_stack(operand))
        address.flags |= PROBE_WRAPS_AT_32_BITS;
    describe_lanes(description, operand, &address);
    return address;
}

/* The linker usually does away with a load from the global offset table. */
static bool may_be_relaxed(const struct described_insn *description,
                           const ZydisDecodedOperand *operand)
{
    const uint32_t type = description->reference ? description->reference->type : R_X86_64_NONE;
    return operand->mem.base == ZYDIS_REGISTER_RIP &&
           (type == R_X86_64_GOTPCREL || type == R_X86_64_GOTPCRELX ||
            type == R_X86_64_REX_GOTPCRELX || type == R_X86_64_GOTTPOFF);
}

static void add_accesses(struct described_insn *description, const struct survey_insn *insn,
                         bool loads)
{
    struct probe_instruction *instruction = &description->instruction;
    for (size_t i = 0; i < description->decoded.operand_count; i++) {
        const ZydisDecodedOperand *operand = &description->operands[i];
        if (!is_access(description, operand) || may_be_relaxed(description, operand) ||
            loads != !!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) ||
            description->access_count == MAX_ACCESSES)
            continue;
        const struct probe_address address = address_of(description, insn, operand);
        description->accesses[description->access_count++] =
            (struct described_access){address, loads};
        instruction->access_bytes =
            (uint8_t)(address.index_bytes ? address.lane_bytes
                                          : MIN(MAX(operand->size / 8, 1), WIDEST_ACCESS_BYTES));
        if (loads && (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            instruction->flags |= PROBE_UPDATES;
        if (!loads && begins_with_any(name_of(description), "movnt"))
            instruction->flags |= PROBE_STREAMS;
    }
}

static enum probe_kind kind_of(struct described_insn *description)
{
    const ZydisDecodedInstruction *decoded = &description->decoded;
    const enum x86_control control = description->effects.control;
    if (decoded->mnemonic == ZYDIS_MNEMONIC_SYSCALL)
        return PROBE_SYSTEM_CALL;
    if (decoded->meta.category == ZYDIS_CATEGORY_STRINGOP &&
        (decoded->attributes & ZYDIS_ATTRIB_HAS_REP) &&
        begins_with_any(name_of(description), "movs stos"))
        return *name_of(description) == 'm' ? PROBE_COPY : PROBE_FILL;
    if (control == X86_NEXT || control == X86_RETURN || control == X86_STOP)
        return PROBE_PLAIN;

    const struct survey_reference *reference = description->reference;
    const bool is_direct = decoded->raw.imm[0].is_relative;
    const bool is_outside =
        reference && reference->symbol && reference->symbol->section == SURVEY_NONE;
    if (is_direct && !is_outside)
        return PROBE_PLAIN;
    if (is_outside && reference->symbol->name &&
        (is_direct || may_be_relaxed(description, &description->operands[0])))
        description->callee = reference->symbol->name;
    return control == X86_CALL ? PROBE_CALL : PROBE_JUMP;
}

void describe_insn(const struct survey_section *section, const struct survey_insn *insn,
                   bool is_tls, struct described_insn *description)
{
    *description = (struct described_insn){.reference = reference_in(section, insn), .callee = ""};
    survey_decode(section, insn, &description->decoded, description->operands);
    x86_effects_of(&description->decoded, description->operands, &description->effects);
    describe_dependences(description);
    describe_unit(description);
    if (is_tls)
        return;
    description->kind = kind_of(description);
    if (description->kind != PROBE_COPY && description->kind != PROBE_FILL) {
        add_accesses(description, insn, true);
        add_accesses(description, insn, false);
    }
}
