/* How people and compilers spell operands, and what they are told when they slip. */

#include "config.h"

#include "support/arena.h"
#include "testsuite/unit.h"

#include <pim/isa.h>
#include <stdio.h>
#include <string.h>

#define INTEL PIM_SYNTAX_INTEL
#define ATT PIM_SYNTAX_ATT
#define LOAD "PIM_4B_LOAD_DWORD "
#define SET32 "PIM_8B_BROADCAST_DWORD "
#define SET64 "PIM_8B_BROADCAST_QWORD "

static struct pim_insn insn;
static struct pim_error error;

static bool parse(enum pim_syntax syntax, const char *text)
{
    static char scratch[4096];
    return pim_parse(pim_builtin_isas[0], text, strlen(text), syntax, &insn, scratch,
                     2 * strlen(text) + 32, &error);
}

static const char *printed(enum pim_syntax syntax)
{
    static char text[256];
    pim_print(&insn, syntax, text, sizeof text);
    return text;
}

/* Parses OPERAND as the source of MNEMONIC, and gives it as Intel syntax prints it. */
static const char *source(enum pim_syntax syntax, const char *mnemonic, const char *operand)
{
    char text[1200];
    snprintf(text, sizeof text, syntax == ATT ? "%s%s, %%VR0" : "%sVR0, %s", mnemonic, operand);
    ck_assert_msg(parse(syntax, text), "%s: %s", text, error.message);
    return strchr(printed(INTEL), ',') + 2;
}

// clang-format off
static const struct spelling {
    enum pim_syntax syntax;
    const char *mnemonic, *written, *meant;
} spellings[] = {
    {INTEL, LOAD, "[rax+b+16384]", "[rax+b+16384]"},
    {INTEL, LOAD, "b[rip]", "[rip+b]"},
    {INTEL, LOAD, "dword ptr [rip + b+4]", "[rip+b+4]"},
    {INTEL, LOAD, "DWORD PTR b[rip+4]", "[rip+b+4]"},
    {INTEL, LOAD, "QWORD PTR 8[rax+rcx*4]", "[rax+rcx*4+8]"},
    {INTEL, LOAD, "ZMMWORD PTR -64[RBP]", "[rbp-64]"},
    {INTEL, LOAD, "DWORD PTR b[0+rax*4]", "[rax*4+b+0]"},
    {INTEL, LOAD, "DWORD PTR b", "[b]"},
    {INTEL, LOAD, "Big", "[Big]"},
    {INTEL, LOAD, "DWORD PTR ds:0", "[0]"},
    {INTEL, LOAD, "[4*rax + rdi - 0x10]", "[rdi+rax*4-16]"},
    {INTEL, LOAD, "[%rax + 8*%rcx]", "[rax+rcx*8]"},
    {INTEL, LOAD, "[rax][rcx*2][010]+0b11", "[rax+rcx*2+11]"},
    {INTEL, LOAD, "b+[rax]", "[rax+b]"},
    {INTEL, LOAD, "[rax+-8]", "[rax-8]"},
    {INTEL, LOAD, "[rax+rsp]", "[rsp+rax]"},
    {INTEL, LOAD, "[rax*1+rbx]", "[rbx+rax]"},
    {INTEL, LOAD, "[rax*(8)]", "[rax*8]"},
    {INTEL, LOAD, "[rax-N*4+(1+2)*8]", "[rax-N*4+(1+2)*8]"},
    {INTEL, LOAD, "[N<<2 + rax]", "[rax+N<<2]"},
    {INTEL, LOAD, "[rax+0xfffffffffffffff0]", "[rax-16]"},
    {INTEL, LOAD, "[rip+1f]", "[rip+1f]"},
    {INTEL, LOAD, "[rip+0b]", "[rip+0b]"},
    {INTEL, LOAD, "[rax+\"rcx, [x]\"]", "[rax+\"rcx, [x]\"]"},
    {INTEL, LOAD, "[rax+raxx+.L.caf\xc3\xa9$1]", "[rax+raxx+.L.caf\xc3\xa9$1]"},
    {INTEL, LOAD, "fs:[x@tpoff]", "fs:[x@tpoff]"},
    {INTEL, LOAD, "dword ptr FS:[4*rax + x@TPOFF+4]", "fs:[rax*4+x@tpoff+4]"},
    {INTEL, LOAD, "DWORD PTR fs:x@tpoff[0+rax*4]", "fs:[rax*4+x@tpoff+0]"},
    {INTEL, LOAD, "[fs:rax]", "fs:[rax]"},
    {INTEL, LOAD, "%fs:40", "fs:[40]"},
    {ATT, LOAD, "b+4(%rip)", "[rip+b+4]"},
    {ATT, LOAD, "4+b(%RIP)", "[rip+4+b]"},
    {ATT, LOAD, "(%rax)", "[rax]"},
    {ATT, LOAD, "-8( %rax , %rcx )", "[rax+rcx-8]"},
    {ATT, LOAD, "(%rax,%rcx,)", "[rax+rcx]"},
    {ATT, LOAD, "(N*4)(%rax,%r12,8)", "[rax+r12*8+(N*4)]"},
    {ATT, LOAD, "N%4(%rax)", "[rax+N%4]"},
    {ATT, LOAD, "(a+b)", "[(a+b)]"},
    {ATT, LOAD, "16", "[16]"},
    {ATT, LOAD, "%fs:x@tpoff(,%rax,4)", "fs:[rax*4+x@tpoff]"},
    {ATT, LOAD, "%fs:4+x@tpoff", "fs:[4+x@tpoff]"},
    {ATT, LOAD, "x@tpoff+8(%rdx)", "[rdx+x@tpoff+8]"},

    {INTEL, SET32, "-2147483648", "0x80000000"},
    {INTEL, SET32, "4294967295", "-1"},
    {INTEL, SET64, "0xFFFFFFFFFFFFFFFF", "-1"},
    {INTEL, SET64, "-9223372036854775808", "0x8000000000000000"},
    {INTEL, SET32, "010", "8"},
    {INTEL, SET32, "1.5", "0x3fc00000"},
    {INTEL, SET32, "-0.0", "0x80000000"},
    {INTEL, SET32, ".1", "0x3dcccccd"},
    {INTEL, SET32, "1e-45", "1"},
    {INTEL, SET64, "0.1", "0x3fb999999999999a"},
    {INTEL, SET64, "-2.5E+3", "0xc0a3880000000000"},
    /* Just above half-way between two floats; rounding through a double would lose that. */
    {INTEL, SET32, "1.00000005960464477539062500000001", "0x3f800001"},
    {INTEL, SET32, "N", "N"},
    {INTEL, SET32, "(N + 1) << 2", "(N + 1) << 2"},
    {INTEL, SET32, "OFFSET FLAT:N", "N"},
    {INTEL, SET32, "','", "','"},
    {INTEL, SET32, "'\\''+'['", "'\\''+'['"},
    {INTEL, SET32, "DWORD PTR N", "[N]"},
    {INTEL, SET32, "R8D", "r8d"},
    {INTEL, SET64, "%XMM15", "xmm15"},
    {ATT, SET32, "$1.5", "0x3fc00000"},
    {ATT, SET32, "$N*2", "N*2"},
    {ATT, SET32, "N", "[N]"},
};

static const struct mistake {
    enum pim_syntax syntax;
    const char *text, *blamed, *message; /* BLAMED is the text from the error's column on */
} mistakes[] = {
    {INTEL, " PIM_4B_LOAD_QWORD VR0, [rax]", "PIM_4B_LOAD_QWORD VR0, [rax]", "unknown instruction"},
    {INTEL, "PIM_4B_VNOT_DWORDVR0, VR1", "PIM_4B_VNOT_DWORDVR0, VR1", "unknown instruction"},
    {INTEL, "PIM_FENCE rax", "rax", "unexpected operand 'rax': FENCE takes none"},
    {INTEL, LOAD "VR0", "", "too few operands: LOAD takes d, m[, k][, n]"},
    {INTEL, LOAD "VR0, [rax],", "", "an operand is missing"},
    {INTEL, LOAD "VR0, [rax], rcx, VR1", "VR1", "unexpected operand 'VR1'"},
    {INTEL, LOAD "VR0 [rax]", "VR0 [rax]", "expected a vector register such as V_0_R32b_0"},
    {INTEL, LOAD "VR 0, [rax]", "VR 0, [rax]", "expected a vector register"},
    {INTEL, LOAD "V_1_R64b_2, [rax]", "V_1_R64b_2, [rax]", "has 32 bits, as in V_1_R32b_2"},
    {INTEL, LOAD "V_256_R32b_0, [0]", "V_256_R32b_0, [0]", "vault 256 is out of range: 0 to 255"},
    {INTEL, LOAD "V_0_R32b_4294967296, [0]", "V_0_R32b_4294967296, [0]", "is too large"},
    {INTEL, LOAD "VR0, [rax], ecx", "ecx", "has 64 bits, as in rcx"},
    {INTEL, LOAD "VR0, rax", "rax", "expected a memory operand, not 'rax'"},
    {INTEL, LOAD "VR0, [eax]", "eax]", "needs a 64-bit general register"},
    {INTEL, LOAD "VR0, [rax+rbx+rcx]", "rcx]", "only one base and one index"},
    {INTEL, LOAD "VR0, [rax*3]", "3]", "the scale must be 1, 2, 4 or 8, not '3'"},
    {INTEL, LOAD "VR0, [rsp*2]", "rsp*2]", "rsp cannot be an index"},
    {INTEL, LOAD "VR0, [8-rax]", "rax]", "cannot be subtracted"},
    {INTEL, LOAD "VR0, [(rax+4)*2]", "rax+4)*2]", "the register 'rax' cannot be in an expression"},
    {INTEL, LOAD "VR0, 4*[rax]", "[rax]", "a value is missing"},
    {INTEL, LOAD "VR0, [rax]*4", "*4", "unexpected '*'"},
    {INTEL, LOAD "VR0, [rax+]", "]", "a value is missing"},
    {INTEL, LOAD "VR0, [rax rbx]", "rax rbx]", "cannot be in an expression"},
    {INTEL, LOAD "VR0, [1 2]", "2]", "unexpected '2'"},
    {INTEL, LOAD "VR0, []", "]", "unexpected ']'"},
    {INTEL, LOAD "VR0, [rax", "", "expected ']'"},
    {INTEL, LOAD "VR0, [rip+8]", "rip+8]", "rip needs a plain symbol"},
    {INTEL, LOAD "VR0, b[rip+rax]", "rax]", "rip takes no other register"},
    {INTEL, LOAD "VR0, gs:[0]", "gs:[0]", "the segment can be fs, but not 'gs'"},
    {INTEL, LOAD "VR0, b@GOTPCREL[rip]", "@GOTPCREL[rip]", "but not '@GOTPCREL'"},
    {INTEL, LOAD "VR0, [b@got]", "@got]", "only @tpoff"},
    {INTEL, LOAD "VR0, [rax+0x80000000]", "[rax+0x80000000]",
     "displacement 2147483648 is out of range: -2147483648 to 2147483647"},
    {INTEL, LOAD "VR0, [b+0x10000000000000000]", "0x10000000000000000]", "does not fit in 64 bits"},
    {INTEL, LOAD "VR0, [b\1]", "\1]", "stray byte 0x01"},
    {ATT, LOAD "0x100000000(%rax), %VR0", "0x100000000(%rax), %VR0", "is out of range"},
    {ATT, LOAD "VR0, [rax]", "VR0, [rax]", "needs a % in AT&T syntax"},
    {ATT, LOAD "[rax], %VR0", "[rax], %VR0", "brackets are Intel syntax"},
    {ATT, LOAD "(%rax,4), %VR0", "4), %VR0", "expected an index register"},
    {ATT, LOAD "(%rax)+4, %VR0", ", %VR0", "expected ')'"},
    {ATT, LOAD "%VR0", "", "too few operands: LOAD takes [n, ][k, ]m, d"},
    {ATT, "PIM_4B_FILL_DWORD 8, %VR0", "8, %VR0", "expected a constant such as $0"},
    {INTEL, "PIM_4B_FILL_DWORD VR0, 1.0", "1.0", "expected an integer"},
    {INTEL, "PIM_8B_EXTRACT_DWORD eax, VR0, 2", "2", "position 2 is out of range: 0 to 1"},
    {INTEL, SET32 "VR0, VR1", "VR1", "a general register or an xmm register or a constant"},
    {INTEL, SET32 "VR0, rax", "rax", "has 32 bits, as in eax"},
    {INTEL, SET32 "VR0, ymm1", "ymm1", "has 128 bits, as in xmm1"},
    {INTEL, SET32 "VR0, 4294967296", "4294967296", "out of range: -2147483648 to 4294967295"},
    {INTEL, SET32 "VR0, 0xffffffffffffffff", "0xffffffffffffffff", "out of range"},
    {ATT, SET32 "$-2147483649, %VR0", "$-2147483649, %VR0", "out of range"},
    {INTEL, SET64 "VR0, 18446744073709551616", "18446744073709551616", "out of range"},
    {INTEL, SET32 "VR0, 1e39", "1e39", "out of range for a 32-bit float"},
    {INTEL, SET32 "VR0, 1e-46", "1e-46", "out of range for a 32-bit float"},
    {INTEL, SET32 "VR0, 1.5*2", "1.5*2", "'1.5' is not an integer"},
    {INTEL, SET32 "VR0, 09", "09", "'09' is not an integer"},
    {INTEL, SET32 "VR0, (1", "", "expected ')'"},
    {INTEL, SET32 "VR0, \"N", "\"N", "never closed"},
};
// clang-format on

START_TEST(spellings_mean_what_they_say)
{
    const struct spelling *row = &spellings[_i];
    ck_assert_str_eq(source(row->syntax, row->mnemonic, row->written), row->meant);

    char att[256];
    snprintf(att, sizeof att, "%s", printed(ATT));
    ck_assert_msg(parse(ATT, att), "%s: %s", att, error.message);
    ck_assert_str_eq(strchr(printed(INTEL), ',') + 2, row->meant);
}
END_TEST

START_TEST(mistakes_have_a_place_and_a_cause)
{
    const struct mistake *row = &mistakes[_i];
    ck_assert_msg(!parse(row->syntax, row->text), "accepted: %s", row->text);
    ck_assert_msg(strstr(error.message, row->message), "%s: %s", row->text, error.message);
    ck_assert_str_eq(row->text + error.column, row->blamed);
}
END_TEST

START_TEST(only_symbols_need_the_assembler)
{
    source(INTEL, LOAD, "16[rax-4]");
    ck_assert_ptr_null(insn.values[1].expression);
    ck_assert_int_eq(insn.values[1].memory.displacement, 12);
    source(INTEL, LOAD, "[N shl 2 + rax]");
    ck_assert_str_eq(insn.values[1].expression, "N shl 2");
    source(INTEL, LOAD, "fs:[8+X@tpoff+rax]");
    ck_assert_str_eq(insn.values[1].expression, "8+X");
    ck_assert_int_eq(insn.values[1].memory.displacement, 0);
    ck_assert_int_eq(insn.values[1].memory.reference, PIM_REFERENCE_TPOFF);
}
END_TEST

START_TEST(att_reverses_and_case_is_ignored)
{
    ck_assert(parse(INTEL, "\tpim_8b_scatter_dword  8[RDI+r9*2] ,v_1_r64B_2,vr3,4,Vr5,RCX \r"));
    ck_assert_str_eq(printed(ATT),
                     "PIM_8B_SCATTER_DWORD %rcx, %VR5, $4, %VR3, %V_1_R64b_2, 8(%rdi,%r9,2)");
}
END_TEST

START_TEST(a_long_fraction_rounds_on_its_last_digit)
{
    char text[1100];
    snprintf(text, sizeof text, "1.000000059604644775390625%01000d", 0);
    ck_assert_str_eq(source(INTEL, SET32, text), "0x3f800000");
    text[strlen(text) - 1] = '1';
    ck_assert_str_eq(source(INTEL, SET32, text), "0x3f800001");
}
END_TEST

START_TEST(small_buffers_are_respected)
{
    static const char text[] = LOAD "VR0, [symbol]";
    char scratch[6], cut[8];
    ck_assert(!pim_parse(pim_builtin_isas[0], text, strlen(text), INTEL, &insn, scratch,
                         sizeof scratch, &error));
    ck_assert(parse(INTEL, text));
    ck_assert_uint_eq(pim_print(&insn, INTEL, cut, sizeof cut), strlen(text));
    ck_assert_str_eq(cut, "PIM_4B_");
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("syntax");
    TCase *cases = tcase_create("rvu");
    tcase_add_loop_test(cases, spellings_mean_what_they_say, 0, COUNT_OF(spellings));
    tcase_add_loop_test(cases, mistakes_have_a_place_and_a_cause, 0, COUNT_OF(mistakes));
    tcase_add_test(cases, only_symbols_need_the_assembler);
    tcase_add_test(cases, att_reverses_and_case_is_ignored);
    tcase_add_test(cases, a_long_fraction_rounds_on_its_last_digit);
    tcase_add_test(cases, small_buffers_are_respected);
    suite_add_tcase(suite, cases);
    return suite;
}
