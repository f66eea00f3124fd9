/* What instructions do to registers: against a table, and against the processor. */

#include "config.h"

#include "libasm/cfi.h"
#include "testsuite/opt/fixture.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

/* A vector register is followed by its parts, as in x1:01. */
static const char *spell(const struct x86_registers *set)
{
    struct text text = {.arena = &test_arena};
    for (unsigned i = 0; i < X86_GPRS; i++)
        if (set->gprs >> i & 1)
            text_printf(&text, " %s", x86_gpr_name(i, 8));
    for (unsigned i = 0; i < X86_VECTORS; i++) {
        const size_t before = text.length;
        for (unsigned part = 0; part < X86_VECTOR_PARTS; part++) {
            if ((set->vectors[part] >> i & 1) && text.length == before)
                text_printf(&text, " x%u:", i);
            if (set->vectors[part] >> i & 1)
                text_printf(&text, "%u", part);
        }
    }
    for (unsigned i = 0; i < X86_MASKS; i++)
        if (set->masks >> i & 1)
            text_printf(&text, " k%u", i);
    if (set->flags)
        text_puts(&text, set->flags == X86_STATUS_FLAGS ? " flags" : " some-flags");
    return text.length ? text.bytes + 1 : "";
}

static const struct survey_section *code_of(const char *text)
{
    const struct survey_section *section = survey_of(text)->sections.items;
    while (!section->insns.count)
        section++;
    return section;
}

static const struct {
    const char *text, *reads, *kills;
} table[] = {
    {"add rax, [rbx+rcx*4]", "rax rcx rbx", "rax flags"},
    {"mov eax, ebx", "rbx", "rax"},
    {"mov ah, bl", "rbx", ""},
    {"mov r9w, 1", "", ""},
    {"lea rax, [rsi+r15]", "rsi r15", "rax"},
    {"inc ecx", "rcx", "rcx some-flags"},
    {"xor eax, eax", "", "rax flags"},
    {"sub r8, r8", "", "r8 flags"},
    {"xor al, ah", "rax", "flags"},
    {"sbb eax, eax", "some-flags", "rax flags"},
    {"cmovl eax, ebx", "rax rbx some-flags", ""},
    {"bsf eax, ebx", "rax rbx", "flags"},
    {"shl eax, cl", "rax rcx", "rax"},
    {"shl eax, 32", "rax", "rax"},
    {"shl rax, 32", "rax", "rax flags"},
    {"div rcx", "rax rcx rdx", "rax rdx flags"},
    {"push rbx", "rbx rsp", "rsp"},
    {"nop dword ptr [rax+rax]", "", ""},
    {"addsd xmm0, xmm1", "x0:01 x1:01", "x0:01"},
    {"mulss xmm0, [rdi]", "rdi x0:0", "x0:0"},
    {"cvtsi2sd xmm0, rax", "rax", "x0:01"},
    {"sqrtsd xmm0, xmm1", "x1:01", "x0:01"},
    {"cvtss2sd xmm0, xmm1", "x1:0", "x0:01"},
    {"movsd xmm0, xmm1", "x1:01", "x0:01"},
    {"movsd xmm0, [rdi]", "rdi", "x0:012"},
    {"movss [rdi], xmm2", "rdi x2:0", ""},
    {"movq xmm0, xmm1", "x1:01", "x0:012"},
    {"ucomisd xmm0, xmm1", "x0:01 x1:01", "flags"},
    {"movaps xmm0, xmm1", "x1:012", "x0:012"},
    {"pxor xmm3, xmm3", "", "x3:012"},
    {"pcmpeqd xmm3, xmm3", "", "x3:012"},
    {"vxorps xmm0, xmm1, xmm1", "", "x0:0123"},
    {"vaddps ymm0, ymm1, ymm2", "x1:0123 x2:0123", "x0:0123"},
    {"vaddsd xmm0, xmm0, xmm2", "x0:01 x2:01", "x0:013"},
    {"vaddsd xmm0, xmm1, xmm2", "x1:012 x2:01", "x0:0123"},
    {"vcvtsi2sd xmm0, xmm1, rax", "rax x1:2", "x0:0123"},
    {"vfmadd231sd xmm0, xmm1, xmm2", "x0:01 x1:01 x2:01", "x0:013"},
    {"vbroadcastsd ymm0, xmm1", "x1:01", "x0:0123"},
    {"vaddps zmm20, zmm1, zmm2", "x1:0123 x2:0123", "x20:0123"},
    {"vaddps zmm0{k1}, zmm1, zmm1", "x0:0123 x1:0123 k1", ""},
    {"vaddps zmm0{k1}{z}, zmm1, zmm1", "x1:0123 k1", "x0:0123"},
    {"vpternlogd zmm0, zmm0, zmm0, 0xff", "", "x0:0123"},
    {"kmovq rax, k3", "k3", "rax"},
    {"kxnorw k1, k0, k0", "", "k1"},
    {"ret", "rax rdx rbx rsp rbp r12 r13 r14 r15 x0:0123 x1:0123", "rsp"},
    {"call [r11]",
     "rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15 x0:0123 x1:0123 x2:0123 "
     "x3:0123 x4:0123 x5:0123 x6:0123 x7:0123",
     "flags"},
    {"PIM_256B_LOAD_DWORD VR0, [rsi+rax*4], rcx", "rax rcx rsi", ""},
    {"PIM_256B_BROADCAST_DWORD VR0, xmm3", "x3:0", ""},
    {"PIM_256B_EXTRACT_DWORD edx, VR0, 1", "", "rdx"},
    {"PIM_256B_EXTRACT_QWORD xmm1, VR0, rbx", "rbx", "x1:012"},
};

START_TEST(effects_are_as_listed)
{
    struct text text = {.arena = &test_arena};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        text_printf(&text, "%s\n", table[i].text);
    const struct survey_section *code = code_of(text.bytes);
    ck_assert_uint_eq(code->insns.count, COUNT_OF(table));
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        struct x86_effects effects;
        flow_effects(code, &code->insns.items[i], &effects);
        const char *reads = spell(&effects.reads), *kills = spell(&effects.kills);
        ck_assert_msg(strcmp(reads, table[i].reads) == 0, "%s reads %s", table[i].text, reads);
        ck_assert_msg(strcmp(kills, table[i].kills) == 0, "%s kills %s", table[i].text, kills);
        ck_assert(x86_includes(&effects.writes, &effects.kills));
    }
}
END_TEST

START_TEST(registers_have_names)
{
    ck_assert_str_eq(x86_gpr_name(X86_RBX, 1), "bl");
    ck_assert_str_eq(x86_gpr_name(X86_RSI, 1), "sil");
    ck_assert_str_eq(x86_gpr_name(X86_R15, 1), "r15b");
    ck_assert_str_eq(x86_gpr_name(X86_R8, 2), "r8w");
    ck_assert_str_eq(x86_gpr_name(X86_RBP, 4), "ebp");
}
END_TEST

/* Each "stc" is where the rule is based on rsp, and each "clc" where it is not. */
START_TEST(cfi_is_followed)
{
    const struct survey *survey =
        survey_of("clc; .cfi_startproc; stc; .cfi_def_cfa_offset 16; stc\n"
                  ".cfi_def_cfa_register 6; clc; .cfi_remember_state; .cfi_def_cfa rsp, 8; stc\n"
                  ".pushsection .text.other; clc; .popsection; stc\n"
                  ".cfi_restore_state; clc; .cfi_def_cfa 7, 8; stc\n"
                  ".if 0; .cfi_def_cfa_register rbp; .endif; stc\n"
                  ".cfi_escape 0xf,0x3,0x76,0x78,0x6; clc; .cfi_def_cfa 7, 8; .cfi_endproc; clc\n"
                  ".cfi_startproc simple; clc; .cfi_endproc\n");
    const bool *follows = cfi_follows_rsp(&test_arena, survey);
    size_t checked = 0;
    for (size_t i = 0; i < survey->source.statements.count; i++) {
        const struct statement *statement = &survey->source.statements.items[i];
        if (statement->kind == STATEMENT_HOST) {
            ck_assert_msg(follows[i] == (survey->source.file.bytes[statement->start] == 's'),
                          "statement %zu", i);
            checked++;
        }
    }
    ck_assert_uint_eq(checked, 13);
}
END_TEST

enum { TRIED = 4, TRIALS = 40, ZMM_BYTES = 64 };

/* The first few registers of each kind. */
struct state {
    uint8_t vectors[TRIED][ZMM_BYTES];
    uint64_t gprs[TRIED];
    uint16_t masks[TRIED];
    uint64_t flags;
};

static const char tried[] =
    "adc eax, ebx; add al, bh; sub ax, bx; imul rax, rbx; mul rbx; neg ecx; not bl; dec rdx\n"
    "xchg eax, ebx; xadd ecx, edx; cmpxchg ebx, ecx; bswap eax; cqo; cdqe; cwd; lahf; sahf; cmc\n"
    "shl eax, cl; rol rax, cl; rcl eax, 1; sar ebx, 3; shld eax, ebx, cl; shlx eax, ebx, ecx\n"
    "bsr eax, ebx; tzcnt eax, ebx; popcnt rax, rbx; bt eax, ebx; setl al; cmovs eax, ebx\n"
    "movzx eax, bh; movsx ax, bl; sbb eax, eax; sbb al, al; xor ax, ax; mulx rax, rcx, rbx\n"
    "movss xmm0, xmm1; movsd xmm0, xmm1; movq xmm0, xmm1; movd xmm0, eax; movq rax, xmm1\n"
    "movss xmm0, [rsp]; movsd xmm0, [rsp]; movlps xmm0, [rsp]; movhpd xmm0, [rsp]\n"
    "movhlps xmm0, xmm1; movlhps xmm0, xmm1; movddup xmm0, xmm1; movshdup xmm0, xmm1\n"
    "unpcklps xmm0, xmm1; unpcklpd xmm0, xmm1; unpckhpd xmm0, xmm1; punpckldq xmm0, xmm1\n"
    "punpcklqdq xmm0, xmm1; shufps xmm0, xmm1, 27; pshufd xmm0, xmm1, 27; pshuflw xmm0, xmm1, 1\n"
    "pinsrd xmm0, eax, 2; pinsrw xmm0, eax, 5; pextrd eax, xmm1, 3; insertps xmm0, xmm1, 0xd0\n"
    "blendvps xmm1, xmm2; pmovzxbd xmm0, xmm1; psrldq xmm0, 8; psllq xmm0, xmm1; ptest xmm0, xmm1\n"
    "addss xmm0, xmm1; divsd xmm0, xmm1; minsd xmm0, xmm1; cmpltss xmm0, xmm1; sqrtss xmm0, xmm1\n"
    "roundsd xmm0, xmm1, 1; rcpss xmm0, xmm1; cvtsi2ss xmm0, rax; cvtsd2ss xmm0, xmm1\n"
    "cvtss2sd xmm0, xmm0; cvttsd2si rax, xmm1; cvtps2pd xmm0, xmm1; cvtpd2ps xmm0, xmm1\n"
    "cvtdq2pd xmm0, xmm1; cvttpd2dq xmm0, xmm1; comiss xmm0, xmm1; movmskps eax, xmm1\n"
    "xorps xmm1, xmm1; pandn xmm1, xmm1; psubq xmm1, xmm1; pcmpgtd xmm1, xmm1; aesimc xmm0, xmm1\n"
    "vmovss xmm0, xmm1, xmm2; vmovsd xmm0, xmm0, xmm2; {store} vmovsd xmm0, xmm1, xmm2\n"
    "vmovsd xmm0, [rsp]; vmovsd xmm0{k1}, [rsp]; vmovss xmm0{k1}, xmm1, xmm2; vmovq xmm0, xmm1\n"
    "vaddss xmm0, xmm1, xmm0; vsqrtsd xmm0, xmm1, xmm2; vsqrtsd xmm0, xmm0, xmm0\n"
    "vcvtsd2ss xmm0, xmm1, xmm2; vcvtss2sd xmm0, xmm1, xmm2; vcvtusi2sd xmm0, xmm1, rax\n"
    "vcmpltsd xmm0, xmm1, xmm2; vcmpltsd k1, xmm1, xmm2; vcmpltps k1{k2}, zmm1, zmm2\n"
    "vfmadd132ss xmm0, xmm1, xmm2; vfnmsub231sd xmm0{k1}{z}, xmm1, xmm2\n"
    "vfmadd213sd xmm0{k1}, xmm1, xmm2; vmulsd xmm0{k1}, xmm1, xmm2; vfmadd231pd ymm0, ymm1, ymm2\n"
    "vrndscalesd xmm0, xmm1, xmm2, 1; vgetexpsd xmm0, xmm1, xmm2; vmovddup ymm0, ymm1\n"
    "vbroadcastss zmm0{k1}, xmm1; vpbroadcastq ymm0, xmm1; vpbroadcastd zmm0, eax\n"
    "vextractf128 xmm0, ymm1, 1; vinsertf128 ymm0, ymm1, xmm2, 1; vpmovqd xmm0, ymm1\n"
    "vpmovqb xmm0{k1}, zmm1; vpaddd xmm0{k1}, xmm1, xmm2; vpblendmd zmm0{k1}, zmm1, zmm2\n"
    "vpcompressd zmm0{k1}, zmm1; vpexpandd zmm0{k1}{z}, zmm1; vpxord zmm0{k1}, zmm1, zmm1\n"
    "vpternlogd zmm0, zmm1, zmm2, 0xff; vpternlogd zmm0, zmm1, zmm2, 0x96; vpcmpeqd k1, zmm1, "
    "zmm1\n"
    "vpermt2d zmm0, zmm1, zmm2; vblendvps ymm0, ymm1, ymm2, ymm3; vzeroupper; vzeroall\n"
    "kmovw k1, eax; kmovw eax, k0; kandw k1, k0, k2; kxnorw k1, k2, k2; kortestw k1, k2\n";

/* Loads a struct state from rdi; and after the instruction, which replaces the
   fifteen one-byte nops, stores it again. */
static const char harness[] =
    ".macro each\n"
    ".irp n, 0, 1, 2, 3; move vmovdqu64, zmm\\n, 64*\\n; move kmovw, k\\n, 288+2*\\n; .endr\n"
    "move mov, rax, 256; move mov, rcx, 264; move mov, rdx, 272; move mov, rbx, 280\n"
    ".endm\n"
    ".macro move with, register, at; \\with \\register, [rdi+\\at]; .endm\n"
    "push rbx; push 12345; each; push [rdi+296]; popfq; .fill 15, 1, 0x90\n"
    ".purgem move\n"
    ".macro move with, register, at; \\with [rdi+\\at], \\register; .endm\n"
    "pushfq; pop [rdi+296]; each; pop rbx; pop rbx; vzeroupper; ret\n";

static void copy_registers(struct state *to, const struct state *from,
                           const struct x86_registers *set)
{
    static const size_t starts[] = {0, 4, 8, 16, ZMM_BYTES};
    for (unsigned i = 0; i < TRIED; i++) {
        if (set->gprs >> i & 1)
            to->gprs[i] = from->gprs[i];
        if (set->masks >> i & 1)
            to->masks[i] = from->masks[i];
        for (unsigned part = 0; part < X86_VECTOR_PARTS; part++)
            if (set->vectors[part] >> i & 1)
                memcpy(to->vectors[i] + starts[part], from->vectors[i] + starts[part],
                       starts[part + 1] - starts[part]);
    }
    to->flags = (to->flags & ~(uint64_t)set->flags) | (from->flags & set->flags);
}

static bool agree(const struct state *a, const struct state *b, const struct x86_registers *set)
{
    struct state mixed = *a;
    copy_registers(&mixed, b, set);
    return memcmp(&mixed, a, sizeof(mixed)) == 0;
}

/* Some general registers are zero, since a zero count or source is often special. */
static struct state random_state(uint64_t *seed)
{
    struct state state;
    for (size_t i = 0; i < sizeof(state); i++)
        ((uint8_t *)&state)[i] = (uint8_t)next_random(seed);
    for (size_t i = 0; i < TRIED; i++)
        if (next_random(seed) % 4 == 0)
            state.gprs[i] = 0;
    state.flags &= X86_STATUS_FLAGS;
    return state;
}

static void try_instruction(const struct survey_section *code, const struct survey_insn *insn,
                            void (*run)(struct state *))
{
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    struct x86_effects effects;
    survey_decode(code, insn, &decoded, operands);
    x86_effects_of(&decoded, operands, &effects);
    struct x86_registers kept = x86_all_registers, decided = effects.kills;
    x86_remove(&kept, &effects.writes);
    x86_add(&decided, &effects.reads);
    decided.flags &= decoded.cpu_flags ? ~decoded.cpu_flags->undefined : UINT32_MAX;

    const char *name = ZydisMnemonicGetString(decoded.mnemonic);
    uint64_t seed = insn->offset;
    for (int trial = 0; trial < TRIALS; trial++) {
        const struct state before = random_state(&seed);
        struct state after = before, other = random_state(&seed);
        copy_registers(&other, &before, &effects.reads);
        run(&after);
        run(&other);
        ck_assert_msg(agree(&before, &after, &kept), "%s (statement %zu) writes more", name,
                      insn->statement);
        ck_assert_msg(agree(&after, &other, &decided), "%s (statement %zu) reads more", name,
                      insn->statement);
    }
}

START_TEST(the_processor_agrees)
{
    static const char gap[] = "\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90";
    const struct survey_section *frame = code_of(harness), *code = code_of(tried);
    uint8_t *page = mmap(NULL, frame->size, PROT_READ | PROT_WRITE | PROT_EXEC,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(page != MAP_FAILED);
    VECTOR_EACH(insn, &code->insns) {
        memcpy(page, frame->bytes, frame->size);
        memcpy(memmem(page, frame->size, gap, strlen(gap)), code->bytes + insn->offset,
               insn->length);
        try_instruction(code, insn, (void (*)(struct state *))page);
    }
    munmap(page, frame->size);
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("effects");
    TCase *tests = add_case(suite, "x86");
    tcase_add_test(tests, effects_are_as_listed);
    tcase_add_test(tests, registers_have_names);
    tcase_add_test(tests, cfi_is_followed);
    if (__builtin_cpu_supports("avx512vl"))
        tcase_add_test(tests, the_processor_agrees);
    else
        puts("skipped the_processor_agrees: this processor has no AVX-512");
    return suite;
}
