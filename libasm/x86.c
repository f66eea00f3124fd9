/* Zydis says which operands an instruction reads and writes. This file adds what
   liveness needs beyond that: which parts of a vector register, which writes are
   certain, the idioms that ignore their inputs, and the calling convention.
   In doubt, a register is read and is not killed. */

#include "config.h"

#include "libasm/x86.h"

#define GPR(name) (1U << X86_##name)

enum {
    ARGUMENT_GPRS =
        GPR(RDI) | GPR(RSI) | GPR(RDX) | GPR(RCX) | GPR(R8) | GPR(R9) | GPR(RAX) | GPR(R10),
    PRESERVED_GPRS = GPR(RBX) | GPR(RSP) | GPR(RBP) | GPR(R12) | GPR(R13) | GPR(R14) | GPR(R15),
    ARGUMENT_VECTORS = 0xff,
    RESULT_VECTORS = 0x3,
    VEX_VECTORS = 0xffff,
    XMM_BYTES = 16,
    ZMM_BYTES = 64
};

/* An instruction that works on the low bytes of its vector registers. */
struct scalar {
    uint8_t source_bytes;
    uint8_t result_bytes; /* the rest of 16 comes from the first source; 0 if it does not */
    bool unary;           /* the first source gives nothing else */
};

// clang-format off
#define ONE(name, ...) [ZYDIS_MNEMONIC_##name] = {__VA_ARGS__}
#define BOTH(name, ...) ONE(name, __VA_ARGS__), ONE(V##name, __VA_ARGS__)
#define BINARY(name) BOTH(name##SS, 4, 4), BOTH(name##SD, 8, 8)
#define UNARY(name) BOTH(name##SS, 4, 4, true), BOTH(name##SD, 8, 8, true)
#define FUSED_ORDER(name) ONE(name##SS, 4, 4), ONE(name##SD, 8, 8)
#define FUSED(name) FUSED_ORDER(name##132), FUSED_ORDER(name##213), FUSED_ORDER(name##231)

static const struct scalar scalars[ZYDIS_MNEMONIC_MAX_VALUE + 1] = {
    BINARY(ADD), BINARY(SUB), BINARY(MUL), BINARY(DIV), BINARY(MIN), BINARY(MAX), BINARY(CMP),
    UNARY(MOV), UNARY(SQRT), UNARY(ROUND), BOTH(RCPSS, 4, 4, true), BOTH(RSQRTSS, 4, 4, true),
    ONE(VRNDSCALESS, 4, 4, true), ONE(VRNDSCALESD, 8, 8, true),
    FUSED(VFMADD), FUSED(VFMSUB), FUSED(VFNMADD), FUSED(VFNMSUB),
    UNARY(CVTSI2), ONE(VCVTUSI2SS, 4, 4, true), ONE(VCVTUSI2SD, 8, 8, true),
    BOTH(CVTSS2SD, 4, 8, true), BOTH(CVTSD2SS, 8, 4, true),
    BOTH(CVTSS2SI, 4), BOTH(CVTTSS2SI, 4), ONE(VCVTSS2USI, 4), ONE(VCVTTSS2USI, 4),
    BOTH(CVTSD2SI, 8), BOTH(CVTTSD2SI, 8), ONE(VCVTSD2USI, 8), ONE(VCVTTSD2USI, 8),
    BOTH(COMISS, 4), BOTH(UCOMISS, 4), BOTH(COMISD, 8), BOTH(UCOMISD, 8),
    BOTH(MOVD, 4), BOTH(MOVQ, 8),
    ONE(VBROADCASTSS, 4), ONE(VPBROADCASTD, 4), ONE(VBROADCASTSD, 8), ONE(VPBROADCASTQ, 8),
    ONE(MOVDDUP, 8), ONE(UNPCKLPS, 8), ONE(UNPCKLPD, 8), ONE(PUNPCKLDQ, 8), ONE(PUNPCKLQDQ, 8),
    ONE(CVTPS2PD, 8), ONE(CVTDQ2PD, 8),
};

/* With one register as both sources, the result does not depend on it. */
#define SAME(name) [ZYDIS_MNEMONIC_##name] = true
#define IDIOM(name) SAME(name), SAME(V##name)
static const bool idioms[ZYDIS_MNEMONIC_MAX_VALUE + 1] = {
    SAME(XOR), SAME(SUB), SAME(SBB),
    IDIOM(PXOR), IDIOM(XORPS), IDIOM(XORPD), SAME(VPXORD), SAME(VPXORQ),
    IDIOM(PANDN), IDIOM(ANDNPS), IDIOM(ANDNPD),
    IDIOM(PSUBB), IDIOM(PSUBW), IDIOM(PSUBD), IDIOM(PSUBQ),
    IDIOM(PCMPEQB), IDIOM(PCMPEQW), IDIOM(PCMPEQD), IDIOM(PCMPEQQ),
    IDIOM(PCMPGTB), IDIOM(PCMPGTW), IDIOM(PCMPGTD), IDIOM(PCMPGTQ),
    SAME(KXORB), SAME(KXORW), SAME(KXORD), SAME(KXORQ),
    SAME(KXNORB), SAME(KXNORW), SAME(KXNORD), SAME(KXNORQ),
};
// clang-format on

const struct x86_registers x86_all_registers = {
    UINT16_MAX, UINT8_MAX, X86_STATUS_FLAGS, {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX}};

void x86_add(struct x86_registers *set, const struct x86_registers *more)
{
    set->gprs |= more->gprs;
    set->masks |= more->masks;
    set->flags |= more->flags;
    for (unsigned part = 0; part < X86_VECTOR_PARTS; part++)
        set->vectors[part] |= more->vectors[part];
}

void x86_remove(struct x86_registers *set, const struct x86_registers *gone)
{
    set->gprs &= (uint16_t)~gone->gprs;
    set->masks &= (uint8_t)~gone->masks;
    set->flags &= ~gone->flags;
    for (unsigned part = 0; part < X86_VECTOR_PARTS; part++)
        set->vectors[part] &= ~gone->vectors[part];
}

static void add_results(struct x86_registers *set)
{
    set->gprs |= GPR(RAX) | GPR(RDX);
    x86_add_vectors(set, RESULT_VECTORS, 0, ZMM_BYTES);
}

void x86_remove_results(struct x86_registers *set)
{
    struct x86_registers results = {0};
    add_results(&results);
    x86_remove(set, &results);
}

bool x86_includes(const struct x86_registers *set, const struct x86_registers *subset)
{
    uint32_t missing = (uint32_t)((subset->gprs & ~set->gprs) | (subset->masks & ~set->masks)) |
                       (subset->flags & ~set->flags);
    for (unsigned part = 0; part < X86_VECTOR_PARTS; part++)
        missing |= subset->vectors[part] & ~set->vectors[part];
    return !missing;
}

void x86_add_vectors(struct x86_registers *set, uint32_t vectors, unsigned from, unsigned to)
{
    static const unsigned starts[X86_VECTOR_PARTS + 1] = {0, 4, 8, XMM_BYTES, ZMM_BYTES};
    for (unsigned part = 0; part < X86_VECTOR_PARTS; part++)
        if (starts[part] < to && from < starts[part + 1])
            set->vectors[part] |= vectors;
}

static unsigned bytes_of(ZydisRegister name)
{
    return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, name) / 8U;
}

static bool is_vector(ZydisRegister name)
{
    return name >= ZYDIS_REGISTER_XMM0 && name <= ZYDIS_REGISTER_ZMM31;
}

static bool is_gpr(ZydisRegister name)
{
    return name >= ZYDIS_REGISTER_AL && name <= ZYDIS_REGISTER_R15;
}

static uint32_t bit_of(ZydisRegister name)
{
    if (is_gpr(name))
        name = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return 1U << (unsigned char)ZydisRegisterGetId(name);
}

/* Registers of other classes are not tracked. */
static void add_register(struct x86_registers *set, ZydisRegister name)
{
    if (is_gpr(name))
        set->gprs |= (uint16_t)bit_of(name);
    else if (is_vector(name))
        x86_add_vectors(set, bit_of(name), 0, bytes_of(name));
    else if (name >= ZYDIS_REGISTER_K0 && name <= ZYDIS_REGISTER_K7)
        set->masks |= (uint8_t)bit_of(name);
}

static bool is_masked(const ZydisDecodedInstruction *decoded)
{
    return decoded->avx.mask.reg > ZYDIS_REGISTER_K0;
}

static bool is_idiom(const ZydisDecodedInstruction *decoded, const ZydisDecodedOperand *operands)
{
    if (is_masked(decoded) || decoded->operand_count_visible < 2)
        return false;
    const ZydisDecodedOperand *last = &operands[decoded->operand_count_visible - 1];
    if (decoded->mnemonic == ZYDIS_MNEMONIC_VPTERNLOGD ||
        decoded->mnemonic == ZYDIS_MNEMONIC_VPTERNLOGQ)
        return (uint8_t)last->imm.value.u == UINT8_MAX;
    return idioms[decoded->mnemonic] && last[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           last[-1].type == ZYDIS_OPERAND_TYPE_REGISTER && last[0].reg.value == last[-1].reg.value;
}

/* May the instruction leave a register that it writes as it was, wholly or in some lanes? */
static bool may_keep(const ZydisDecodedInstruction *decoded, const ZydisDecodedOperand *operand)
{
    return (operand->actions & ZYDIS_OPERAND_ACTION_CONDWRITE) ||
           (is_masked(decoded) && decoded->avx.mask.mode == ZYDIS_MASK_MODE_MERGING) ||
           decoded->meta.category == ZYDIS_CATEGORY_GATHER ||
           decoded->meta.category == ZYDIS_CATEGORY_AVX2GATHER ||
           decoded->mnemonic == ZYDIS_MNEMONIC_BSF || decoded->mnemonic == ZYDIS_MNEMONIC_BSR;
}

static void write_register(const ZydisDecodedInstruction *decoded,
                           const ZydisDecodedOperand *operand, struct x86_effects *effects)
{
    const ZydisRegister name = operand->reg.value;
    struct x86_registers written = {0};
    bool whole = true;
    add_register(&written, name);
    if (is_gpr(name))
        whole = bytes_of(name) >= 4;
    else if (is_vector(name) && decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY)
        whole = operand->size == 8 * XMM_BYTES;
    else if (is_vector(name))
        x86_add_vectors(&written, bit_of(name), 0, ZMM_BYTES);

    x86_add(&effects->writes, &written);
    if (may_keep(decoded, operand))
        add_register(&effects->reads, name);
    else if (whole)
        x86_add(&effects->kills, &written);
}

/* The low lane of DESTINATION is computed, and the rest of its 16 bytes is that of FIRST. */
static void write_low_lane(const ZydisDecodedInstruction *decoded, const struct scalar *scalar,
                           const ZydisDecodedOperand *destination, ZydisRegister first,
                           struct x86_effects *effects)
{
    const uint32_t bit = bit_of(destination->reg.value);
    struct x86_registers written = {0};
    x86_add_vectors(&written, bit, 0, scalar->result_bytes);
    if (first != destination->reg.value) {
        x86_add_vectors(&effects->reads, bit_of(first), scalar->result_bytes, XMM_BYTES);
        x86_add_vectors(&written, bit, 0, XMM_BYTES);
    }
    if (decoded->encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY)
        x86_add_vectors(&written, bit, XMM_BYTES, ZMM_BYTES);
    if (may_keep(decoded, destination))
        x86_add_vectors(&effects->reads, bit, 0, scalar->result_bytes);
    x86_add(&effects->writes, &written);
    x86_add(&effects->kills, &written);
}

/* The operand that a scalar instruction takes its upper bytes from, or NULL. */
static const ZydisDecodedOperand *first_source(const ZydisDecodedInstruction *decoded,
                                               const ZydisDecodedOperand *operands)
{
    if (!scalars[decoded->mnemonic].result_bytes ||
        operands[0].type != ZYDIS_OPERAND_TYPE_REGISTER || !is_vector(operands[0].reg.value))
        return NULL;
    if (decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY) {
        const bool moves =
            decoded->mnemonic == ZYDIS_MNEMONIC_MOVSS || decoded->mnemonic == ZYDIS_MNEMONIC_MOVSD;
        return moves && operands[1].type == ZYDIS_OPERAND_TYPE_MEMORY ? NULL : &operands[0];
    }
    if (decoded->meta.category == ZYDIS_CATEGORY_VFMA)
        return &operands[0];
    const ZydisDecodedOperand *first =
        &operands[1 + (operands[1].encoding == ZYDIS_OPERAND_ENCODING_MASK)];
    return first->type == ZYDIS_OPERAND_TYPE_REGISTER ? first : NULL;
}

static void add_operands(const ZydisDecodedInstruction *decoded,
                         const ZydisDecodedOperand *operands, struct x86_effects *effects)
{
    const struct scalar *scalar = &scalars[decoded->mnemonic];
    const ZydisDecodedOperand *first = first_source(decoded, operands);
    const bool idiom = is_idiom(decoded, operands);

    for (const ZydisDecodedOperand *operand = operands; operand < operands + decoded->operand_count;
         operand++) {
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
            add_register(&effects->reads, operand->mem.base);
            add_register(&effects->reads, operand->mem.index);
        }
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
            (operand->encoding == ZYDIS_OPERAND_ENCODING_MASK && !is_masked(decoded)))
            continue;

        const ZydisRegister name = operand->reg.value;
        const bool reads = operand == first
                               ? !scalar->unary
                               : !idiom && (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ);
        if (reads && scalar->source_bytes && is_vector(name))
            x86_add_vectors(&effects->reads, bit_of(name), 0, scalar->source_bytes);
        else if (reads)
            add_register(&effects->reads, name);

        if (first && operand == operands)
            write_low_lane(decoded, scalar, operand, first->reg.value, effects);
        else if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            write_register(decoded, operand, effects);
    }
}

/* A shift or a repeat changes no flag if its count is zero. */
static bool count_may_be_zero(const ZydisDecodedInstruction *decoded,
                              const ZydisDecodedOperand *operands)
{
    if (decoded->attributes & (ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE))
        return true;
    if (decoded->meta.category != ZYDIS_CATEGORY_SHIFT &&
        decoded->meta.category != ZYDIS_CATEGORY_ROTATE)
        return false;
    const ZydisDecodedOperand *count = &operands[decoded->operand_count_visible - 1];
    return count->type != ZYDIS_OPERAND_TYPE_IMMEDIATE ||
           !(count->imm.value.u & (decoded->operand_width == 64 ? 63 : 31));
}

static void add_flags(const ZydisDecodedInstruction *decoded, const ZydisDecodedOperand *operands,
                      struct x86_effects *effects)
{
    const ZydisAccessedFlags *flags = decoded->cpu_flags;
    if (!flags)
        return;
    effects->reads.flags = flags->tested & X86_STATUS_FLAGS;
    effects->writes.flags =
        (flags->modified | flags->set_0 | flags->set_1 | flags->undefined) & X86_STATUS_FLAGS;
    if (!count_may_be_zero(decoded, operands))
        effects->kills.flags = effects->writes.flags;
}

enum x86_control x86_control_of(const ZydisDecodedInstruction *decoded)
{
    const bool relative = decoded->raw.imm[0].is_relative;
    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_CALL:
        return X86_CALL;
    case ZYDIS_MNEMONIC_RET:
        return X86_RETURN;
    case ZYDIS_MNEMONIC_JMP:
        return relative ? X86_JUMP : X86_JUMP_INDIRECT;
    case ZYDIS_MNEMONIC_UD0:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT:
        return X86_STOP;
    default:
        if (decoded->meta.category == ZYDIS_CATEGORY_RET ||
            decoded->meta.category == ZYDIS_CATEGORY_SYSRET)
            return X86_JUMP_INDIRECT;
        return relative ? X86_BRANCH : X86_NEXT;
    }
}

/* A call kills only the flags: gcc keeps values in any register that it knows a
   callee to leave alone, and TLS descriptors and other conventions preserve more
   than the usual one. It reads the preserved registers, since a landing pad may. */
static void add_call(struct x86_effects *effects)
{
    effects->reads.gprs |= ARGUMENT_GPRS | PRESERVED_GPRS;
    x86_add_vectors(&effects->reads, ARGUMENT_VECTORS, 0, ZMM_BYTES);
    effects->writes = x86_all_registers;
    effects->writes.gprs = (uint16_t)~PRESERVED_GPRS;
    effects->kills = (struct x86_registers){.flags = X86_STATUS_FLAGS};
}

/* What no operand shows. */
static void add_unlisted(const ZydisDecodedInstruction *decoded, struct x86_effects *effects)
{
    const ZydisInstructionCategory category = decoded->meta.category;
    const ZydisMnemonic mnemonic = decoded->mnemonic;

    if (effects->control == X86_CALL) {
        add_call(effects);
    } else if (effects->control == X86_RETURN) {
        effects->reads.gprs |= PRESERVED_GPRS;
        add_results(&effects->reads);
    } else if (mnemonic == ZYDIS_MNEMONIC_VZEROUPPER || mnemonic == ZYDIS_MNEMONIC_VZEROALL) {
        x86_add_vectors(&effects->kills, VEX_VECTORS,
                        mnemonic == ZYDIS_MNEMONIC_VZEROALL ? 0 : XMM_BYTES, ZMM_BYTES);
        effects->writes = effects->kills;
    } else if (mnemonic == ZYDIS_MNEMONIC_XLAT) {
        effects->reads.gprs |= GPR(RAX);
    } else if (category == ZYDIS_CATEGORY_SYSCALL || category == ZYDIS_CATEGORY_INTERRUPT ||
               category == ZYDIS_CATEGORY_XSAVE || category == ZYDIS_CATEGORY_XSAVEOPT ||
               category == ZYDIS_CATEGORY_AVX512_VP2INTERSECT ||
               category == ZYDIS_CATEGORY_AVX512_4FMAPS ||
               category == ZYDIS_CATEGORY_AVX512_4VNNIW || mnemonic == ZYDIS_MNEMONIC_FXSAVE ||
               mnemonic == ZYDIS_MNEMONIC_FXSAVE64 || mnemonic == ZYDIS_MNEMONIC_FXRSTOR ||
               mnemonic == ZYDIS_MNEMONIC_FXRSTOR64) {
        *effects = (struct x86_effects){X86_NEXT, x86_all_registers, x86_all_registers};
        effects->reads.flags = 0;
    }
}

void x86_effects_of(const ZydisDecodedInstruction *decoded, const ZydisDecodedOperand *operands,
                    struct x86_effects *effects)
{
    *effects = (struct x86_effects){.control = x86_control_of(decoded)};
    if (decoded->mnemonic == ZYDIS_MNEMONIC_NOP)
        return;
    add_operands(decoded, operands, effects);
    add_flags(decoded, operands, effects);
    add_unlisted(decoded, effects);
}

const char *x86_gpr_name(unsigned gpr, unsigned bytes)
{
    /* Zydis numbers ah, ch, dh and bh between bl and spl. */
    if (bytes == 1)
        return ZydisRegisterGetString(gpr < X86_RSP ? ZYDIS_REGISTER_AL + gpr
                                                    : ZYDIS_REGISTER_SPL + gpr - X86_RSP);
    const ZydisRegister first = bytes == 2   ? ZYDIS_REGISTER_AX
                                : bytes == 4 ? ZYDIS_REGISTER_EAX
                                             : ZYDIS_REGISTER_RAX;
    return ZydisRegisterGetString(first + gpr);
}
