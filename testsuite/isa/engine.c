/* The parts of libisa that are not syntax: relocation, machines and look-ups. */

#include "config.h"

#include "testsuite/unit.h"

#include <pim/isa.h>
#include <string.h>

static struct pim_error error;

static struct pim_insn parsed(const char *text)
{
    static char scratch[256];
    struct pim_insn insn;
    ck_assert_msg(pim_parse(pim_builtin_isas[0], text, strlen(text), PIM_SYNTAX_INTEL, &insn,
                            scratch, sizeof scratch, &error),
                  "%s: %s", text, error.message);
    return insn;
}

/* A late value at each limit gives the literal's word, and one past leaves the word alone. */
static void check_limit(const char *symbolic, size_t operand, int64_t limit, int beyond,
                        const char *literal)
{
    const struct pim_insn late = parsed(symbolic), early = parsed(literal);
    uint8_t word[PIM_MAX_WORD_BYTES] = {0}, expected[PIM_MAX_WORD_BYTES] = {0};
    ck_assert(pim_encode(&late, word, &error) && pim_encode(&early, expected, &error));
    ck_assert(pim_relocate(&late, operand, limit, word, &error));
    ck_assert(!pim_relocate(&late, operand, limit + beyond, word, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "is out of range: "));
    ck_assert_uint_eq(error.column, late.values[operand].column);
    ck_assert_mem_eq(word, expected, sizeof word);
}

#define LOAD "PIM_8B_LOAD_DWORD V_0_R64b_0, "
#define SET "PIM_8B_BROADCAST_DWORD V_0_R64b_0, "
#define EXTRACT "PIM_64B_EXTRACT_DWORD eax, V_0_R512b_0, "

START_TEST(late_values_have_the_limits_of_literals)
{
    check_limit(LOAD "[rax+N]", 1, INT32_MAX, 1, LOAD "[rax+2147483647]");
    check_limit(LOAD "[rax+N]", 1, INT32_MIN, -1, LOAD "[rax-2147483648]");
    check_limit(SET "N", 1, UINT32_MAX, 1, SET "-1");
    check_limit(SET "N", 1, INT32_MIN, -1, SET "0x80000000");
    check_limit(EXTRACT "N", 2, 15, 1, EXTRACT "15");
    check_limit(EXTRACT "N", 2, 0, -1, EXTRACT "0");

    const struct pim_insn load = parsed(LOAD "[b]");
    uint8_t word[PIM_MAX_WORD_BYTES];
    ck_assert(!pim_relocate(&load, 0, 1, word, &error));
    ck_assert_uint_eq(pim_link_offset(load.opcode->format->operands[1]), 16);
}
END_TEST

START_TEST(only_real_instructions_encode)
{
    uint8_t word[PIM_MAX_WORD_BYTES];
    struct pim_insn insn = parsed("PIM_8B_VNOT_QWORD V_0_R64b_0, VR3");
    ck_assert(!pim_encode(&insn, word, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "run pim-opt"));
    insn.values[1].vector.is_virtual = false;
    ck_assert(pim_encode(&insn, word, &error));
    ck_assert(!pim_decode(insn.isa, word, insn.isa->word_bytes - 1, &insn));
    insn.bytes = 4;
    ck_assert(!pim_encode(&insn, word, &error));
    insn.bytes = 24;
    ck_assert(!pim_encode(&insn, word, &error));
}
END_TEST

static const char *misfit(const char *settings, const char *text)
{
    struct pim_machine machine;
    pim_machine_default(&machine);
    ck_assert(pim_machine_apply(&machine, settings, strlen(settings), &error));
    const struct pim_insn insn = parsed(text);
    return pim_fits_machine(&insn, &machine, &error) ? "" : error.message;
}

START_TEST(registers_must_exist_on_the_machine)
{
    ck_assert_str_eq(misfit("", "PIM_4096B_VINDEX_DWORD V_16_R32768b_7"), "");
    ck_assert_str_eq(misfit("", "PIM_512B_VSEXT_QWORD V_30_R4096b_0, V_31_R2048b_0"), "");
    ck_assert_str_eq(misfit("", "PIM_4B_VINDEX_DWORD V_32_R32b_0"),
                     "there is no vault 32: hmc2 has vaults 0 to 31");
    ck_assert_str_eq(misfit("", "PIM_4B_VINDEX_DWORD V_0_R32b_8"),
                     "there is no register 8: hmc2 has registers 0 to 7");
    ck_assert_str_eq(misfit("", "PIM_1024B_VINDEX_DWORD V_2_R8192b_0"),
                     "a register of 1024 bytes spans 4 vaults, so it must start at a multiple of "
                     "4, not at vault 2");
    ck_assert_str_eq(misfit("vpu.bytes=512", "PIM_1024B_VINDEX_DWORD V_2_R8192b_0"), "");
    ck_assert_str_eq(misfit("vaults=16", "PIM_8192B_VINDEX_DWORD VR99"),
                     "a register of 8192 bytes needs 32 vaults, but hmc2 has 16");
}
END_TEST

static void count_mnemonic(const char *mnemonic, void *count)
{
    ck_assert(pim_is_mnemonic(pim_builtin_isas[0], mnemonic, strlen(mnemonic)));
    *(size_t *)count += strstr(mnemonic, "_BROADCAST_") != NULL;
}

START_TEST(entries_are_found_by_name_and_by_operation)
{
    const struct pim_isa *rvu = pim_builtin_isas[0];
    size_t broadcasts = 0;
    pim_each_mnemonic(rvu, count_mnemonic, &broadcasts);
    ck_assert_uint_eq(broadcasts, 12 + 11);
    ck_assert(pim_is_mnemonic(rvu, "pim_Fence!", 9) && !pim_is_mnemonic(rvu, "PIM_FENCE", 8));
    ck_assert_str_eq(pim_find_operation(rvu, "fadd", 8)->name, "VFADD");
    ck_assert_str_eq(pim_find_operation(rvu, "fold_fadd", 4)->folds->name, "VFADD");
    ck_assert_str_eq(pim_find_operation(rvu, "fence", 0)->name, "FENCE");
    ck_assert_ptr_null(pim_find_operation(rvu, "sext", 4));
    ck_assert(pim_has_size(rvu, 8192) && !pim_has_size(rvu, 16384) && !pim_has_size(rvu, 12));
}
END_TEST

START_TEST(machine_text_has_lines_of_any_ending)
{
    static const char text[] = "\xef\xbb\xbf# one\rvaults = 4\r\n\n banks = x";
    struct pim_machine machine;
    pim_machine_default(&machine);
    ck_assert(!pim_machine_apply(&machine, text, strlen(text), &error));
    ck_assert_uint_eq(machine.vaults, 4);
    ck_assert_uint_eq(error.line, 4);
    ck_assert_uint_eq(error.column, 9);
    ck_assert(pim_machine_check(&machine, &error));
    machine.vpu.bytes = 0;
    ck_assert(!pim_machine_check(&machine, &error));
    ck_assert_str_eq(error.message, "vpu.bytes must be a power of two from 8 to 8192, not '0'");
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("engine");
    TCase *cases = tcase_create("rvu");
    tcase_add_test(cases, late_values_have_the_limits_of_literals);
    tcase_add_test(cases, only_real_instructions_encode);
    tcase_add_test(cases, registers_must_exist_on_the_machine);
    tcase_add_test(cases, entries_are_found_by_name_and_by_operation);
    tcase_add_test(cases, machine_text_has_lines_of_any_ending);
    suite_add_tcase(suite, cases);
    return suite;
}
