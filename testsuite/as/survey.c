/* What survey_file tells the optimizer about a source. */

#include "config.h"

#include "libasm/survey.h"
#include "testsuite/unit.h"

#include <elf.h>
#include <string.h>

static struct arena arena;
static struct target target;
static struct diagnostics diag;
static struct survey survey;

static void set_up(void)
{
    target = (struct target){0};
    diag = (struct diagnostics){.tool = "test", .text.arena = &arena};
    ck_assert(target_resolve(&target, &arena, &diag));
}

static void tear_down(void)
{
    temporaries_remove();
    arena_free(&arena);
}

static bool try_survey(const char *text)
{
    const struct assemble_options options = {.target = &target};
    const struct file file = {"in.s", text, strlen(text)};
    return survey_file(&arena, &options, &file, &survey, &diag);
}

static const struct survey_section *section_named(const char *name)
{
    VECTOR_EACH(section, &survey.sections)
        if (strcmp(section->name, name) == 0)
            return section;
    ck_abort_msg("there is no section %s", name);
    return survey.sections.items;
}

static const struct survey_section *surveyed_text(const char *text)
{
    ck_assert_msg(try_survey(text), "%s", text_string(&diag.text));
    return section_named(".text");
}

/* Each instruction as a letter for its kind, its length, and its statement's line. */
static const char *outline(const struct survey_section *section)
{
    struct text text = {.arena = &arena};
    VECTOR_EACH(insn, &section->insns)
        text_printf(&text, "%c%u@%u ", "HPAD"[insn->kind], insn -> length,
                    survey.source.statements.items[insn->statement].line);
    return text_string(&text);
}

static const char *references(const struct survey_section *section)
{
    struct text text = {.arena = &arena};
    VECTOR_EACH(reference, &section->references) {
        ck_assert_ptr_eq(survey_reference_at(section, reference->offset), reference);
        text_printf(&text, "%s%+ld ", reference->symbol->name, (long)reference->addend);
    }
    return text_string(&text);
}

static const char *printed(const struct survey_insn *insn)
{
    char text[256];
    ck_assert_int_eq(insn->kind, SURVEY_PIM);
    return arena_strndup(&arena, text, pim_print(insn->pim, PIM_SYNTAX_INTEL, text, sizeof text));
}

START_TEST(cuts_host_code)
{
    const struct survey_section *text = surveyed_text("nop\n"
                                                      ".p2align 4\n"
                                                      "lock\n"
                                                      "incl (%rax)\n"
                                                      ".byte 0xe8\n"
                                                      "mov $1, %eax\n"
                                                      ".byte 0x0f\n"
                                                      ".byte 0x0b\n"
                                                      ".balign 32\n");
    ck_assert_str_eq(outline(text), "H1@1 A15@2 H3@3 D1@5 H5@6 H2@7 A5@9 ");
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    survey_decode(text, &text->insns.items[2], &decoded, operands);
    ck_assert_int_eq(decoded.mnemonic, ZYDIS_MNEMONIC_INC);
    ck_assert(!survey.source.has_pim);
}
END_TEST

START_TEST(keeps_a_tls_sequence_whole)
{
    const struct survey_section *text = surveyed_text("data16 leaq x@tlsgd(%rip), %rdi\n"
                                                      ".value 0x6666\n"
                                                      "rex64\n"
                                                      "call __tls_get_addr@PLT\n");
    ck_assert_str_eq(outline(text), "H8@1 H8@2 ");
    ck_assert_uint_eq(survey_reference_at(text, 4)->type, R_X86_64_TLSGD);
    ck_assert_ptr_null(survey_reference_at(text, 5));
}
END_TEST

START_TEST(restates_references_against_labels)
{
    const struct survey_section *text = surveyed_text("cmpl $1, second(%rip)\n"
                                                      ".La: movl first+4(%rip), %eax\n"
                                                      ".Lb: nop\n"
                                                      ".Lc: jmp .Lcold\n"
                                                      ".section .text.unlikely\n"
                                                      "nop\n"
                                                      ".Lcold: ret\n"
                                                      ".data\n"
                                                      "first: .quad 0\n"
                                                      "second: .quad 0\n"
                                                      ".section .rodata\n"
                                                      ".Lt: .long .Lc-.Lt, .Lb-.Lt, .La-.Lt\n");
    ck_assert_str_eq(references(text), "second-5 first+0 .Lcold-4 ");
    ck_assert_str_eq(references(section_named(".rodata")), ".Lc+0 .Lb+4 .La+8 ");
}
END_TEST

START_TEST(evaluates_pim_operands)
{
    const struct survey_section *text =
        surveyed_text(".macro load r, offset\n"
                      "PIM_256B_LOAD_DWORD VR\\r, [rax+b+\\offset*STEP]\n"
                      ".endm\n"
                      "load 1000, 2\n"
                      "PIM_256B_STORE_DWORD [rdi+.Lc+STEP], VR1000\n"
                      "PIM_256B_BROADCAST_DWORD VR2, STEP-1\n"
                      "PIM_256B_LOAD_DWORD VR3, fs:[t@tpoff+8]\n"
                      ".equ STEP, 256\n"
                      ".data\n"
                      ".long 0\n"
                      ".Lc: .zero 16\n"
                      ".Ld:\n");
    ck_assert_str_eq(outline(text), "P18@4 P18@5 P18@6 P18@7 ");
    const struct survey_insn *insns = text->insns.items;
    ck_assert_str_eq(printed(&insns[0]), "PIM_256B_LOAD_DWORD VR1000, [rax+b+512]");
    ck_assert_str_eq(printed(&insns[1]), "PIM_256B_STORE_DWORD [rdi+.Lc+256], VR1000");
    ck_assert_int_eq(insns[2].pim->values[1].integer, 255);
    ck_assert_ptr_null(insns[2].pim->values[1].expression);
    ck_assert_str_eq(printed(&insns[3]), "PIM_256B_LOAD_DWORD VR3, fs:[t@tpoff+8]");
    ck_assert_uint_eq(survey.source.statements.items[insns[0].pim_statement].line, 2);
    ck_assert_uint_eq(insns[2].pim_order, 2);
    ck_assert_uint_eq(insns[0].pim_symbol->section, SURVEY_NONE);
    ck_assert_uint_eq(insns[1].pim_symbol->offset, 4);
    ck_assert_int_eq(survey.source.initial.syntax, PIM_SYNTAX_INTEL);
}
END_TEST

START_TEST(follows_macros_into_other_sections)
{
    const struct survey_section *text = surveyed_text(".macro function name\n"
                                                      ".section .text.\\name,\"ax\"\n"
                                                      "\\name: endbr64\n"
                                                      ".endm\n"
                                                      ".rept 2\n"
                                                      "nop\n"
                                                      ".endr\n"
                                                      "function f\n"
                                                      "ret\n"
                                                      "function g\n"
                                                      "ret\n");
    ck_assert_str_eq(outline(text), "H1@5 H1@5 ");
    ck_assert_str_eq(outline(section_named(".text.f")), "H4@8 H1@9 ");
    ck_assert_str_eq(outline(section_named(".text.g")), "H4@10 H1@11 ");
}
END_TEST

START_TEST(orders_subsections)
{
    ck_assert_str_eq(outline(surveyed_text(".text 1\nud2\n.text 0\nnop\n.Lend:\n")), "H1@4 H2@2 ");
}
END_TEST

START_TEST(has_no_position_for_what_is_skipped)
{
    surveyed_text("nop\n.if 0\nud2\n.endif\n.rept 1\nnop\n.endr\nret\n");
    ck_assert_uint_eq(survey.positions[2].section, SURVEY_NONE);
    ck_assert_uint_eq(survey.positions[5].section, SURVEY_NONE);
    ck_assert_str_eq(survey.sections.items[survey.positions[7].section].name, ".text");
    ck_assert_uint_eq(survey.positions[7].offset, 2);
}
END_TEST

START_TEST(takes_an_empty_file)
{
    ck_assert_str_eq(outline(surveyed_text("")), "");
}
END_TEST

START_TEST(reports_errors)
{
    ck_assert(!try_survey("nop\nbogus\nPIM_256B_LOAD_DWORD VR0, [rax+BIG]\nBIG = 1<<40\n"));
    ck_assert_uint_eq(diag.errors, 2);
    ck_assert(skip_prefix(diag.text.bytes, "in.s:2:"));
    ck_assert(strstr(diag.text.bytes, "in.s:3:26: error"));
}
END_TEST

Suite *unit_suite(void)
{
    TCase *cases = tcase_create("survey");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_set_timeout(cases, 60);
    tcase_add_test(cases, cuts_host_code);
    tcase_add_test(cases, keeps_a_tls_sequence_whole);
    tcase_add_test(cases, restates_references_against_labels);
    tcase_add_test(cases, evaluates_pim_operands);
    tcase_add_test(cases, follows_macros_into_other_sections);
    tcase_add_test(cases, orders_subsections);
    tcase_add_test(cases, has_no_position_for_what_is_skipped);
    tcase_add_test(cases, takes_an_empty_file);
    tcase_add_test(cases, reports_errors);
    Suite *suite = suite_create("survey");
    suite_add_tcase(suite, cases);
    return suite;
}
