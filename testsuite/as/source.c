/* Where the lexer cuts, and what it takes each piece for. */

#include "config.h"

#include "libasm/source.h"
#include "testsuite/unit.h"

#include <string.h>

static struct arena arena;
static struct target target;
static struct diagnostics diag;
static struct source source;

static void set_up(void)
{
    target = (struct target){0};
    diag = (struct diagnostics){.tool = "test", .text.arena = &arena};
    ck_assert(target_resolve(&target, &arena, &diag));
}

static void tear_down(void)
{
    arena_free(&arena);
}

static bool read_bytes(const char *bytes, size_t length)
{
    struct file file = {"in.s", bytes, length};
    return file_normalize(&arena, &file, &diag) &&
           source_read(&arena, &target, &file, &source, &diag);
}

/* Each statement as its line, a letter for its kind (small in a body), and its text. */
static const char *cut(const char *input)
{
    ck_assert(read_bytes(input, strlen(input)));
    struct text text = {.arena = &arena};
    VECTOR_EACH(statement, &source.statements)
        text_printf(&text, "%u%c<%.*s>", statement->line,
                    (statement->in_body ? "ldhp" : "LDHP")[statement->kind],
                    (int)(statement->end - statement->start),
                    source_text(&arena, &source, statement));
    return text_string(&text);
}

static const struct {
    const char *input, *statements;
} cuts[] = {
    {"a: 1 : nop; pim_Fence # ; ret", "1L<a:>1L<1 :>1H<nop>1P<pim_Fence>"},
    {"PIM_FENCE: PIM_FENCE = 1; PIM_FENCES", "1L<PIM_FENCE:>1D<PIM_FENCE = 1>1H<PIM_FENCES>"},
    {".ascii \"#;/*\\\"\"; nop", "1D<.ascii \"#;/*\\\"\">1H<nop>"},
    {".ascii \"a\\\\\"; nop", "1D<.ascii \"a\\\\\">1H<nop>"},
    {".byte '#, ';', '\", '\\''; nop", "1D<.byte '#, ';', '\", '\\''>1H<nop>"},
    {"nop # it's \"\r\nret", "1H<nop>2H<ret>"},
    {"/* a\r\n b */ nop /* ; */\rret", "2H<nop>3H<ret>"},
    {"push /*\n*/ 4/2\nret", "1H<push       4/2>3H<ret>"},
    {"/ PIM_FENCE; nop\n// nop\nret /* open", "3H<ret>"},
    {"\"a b;\": {vex} vpand", "1L<\"a b;\":>1H<{vex} vpand>"},
    {".MACRO m\n.rept 2\nl\\@: \\op\\().x\n.endr\nPIM_FENCE\n.endm\nm",
     "1D<.MACRO m>2d<.rept 2>3l<l\\@:>3h<\\op\\().x>4d<.endr>5p<PIM_FENCE>6d<.endm>7H<m>"},
};

START_TEST(cuts_statements)
{
    ck_assert_str_eq(cut(cuts[_i].input), cuts[_i].statements);
}
END_TEST

START_TEST(follows_the_syntax)
{
    cut("nop\n.intel_syntax noprefix\nnop\n.intel_syntax\nnop\n.ATT_SYNTAX\nnop\n");
    const struct statement *all = source.statements.items;
    ck_assert(all[0].dialect.syntax == PIM_SYNTAX_ATT && all[0].dialect.prefixed);
    ck_assert(all[2].dialect.syntax == PIM_SYNTAX_INTEL && !all[2].dialect.prefixed);
    ck_assert(all[4].dialect.syntax == PIM_SYNTAX_INTEL && all[4].dialect.prefixed);
    ck_assert(all[6].dialect.syntax == PIM_SYNTAX_ATT && all[6].dialect.prefixed);
}
END_TEST

START_TEST(tells_registers_from_other_percent_signs)
{
    cut(".type f, %function\nmov eax, N%M # %rax\n.ascii \"%d\"\nmov eax, 7 % 2\n");
    ck_assert(!source.has_percent_register);
    cut("push %rax\n");
    ck_assert(source.has_percent_register);
}
END_TEST

START_TEST(follows_line_markers)
{
    cut("# 40 \"k.c\" 1\nnop\n  ret\n# 0 \"\" 2\nud2\n");
    struct place place = source_place(&source, &source.statements.items[1], 1);
    ck_assert_str_eq(place.file, "k.c");
    ck_assert(place.line == 41 && place.column == 4);
    place = source_place(&source, &source.statements.items[2], 0);
    ck_assert_str_eq(place.file, "in.s");
    ck_assert_uint_eq(place.line, 5);
}
END_TEST

START_TEST(quotes_and_unquotes)
{
    struct text text = {.arena = &arena};
    source_put_quoted(&text, "a\\1\"b\n2");
    ck_assert_str_eq(text.bytes, "\"a\\\\1\\\"b\\0122\"");
    ck_assert_str_eq(source_unquote(&arena, text.bytes), "a\\1\"b\n2");
}
END_TEST

START_TEST(cuts_any_bytes_in_order)
{
    static const char alphabet[] = "ab.:;#/*\"'\\%=1 \n\r\xef\xc2\xa0\1";
    uint32_t state = 1;
    for (int round = 0; round < 2000; round++) {
        char *bytes = arena_alloc(&arena, 25, 1);
        for (size_t i = 0; i < 24; i++) {
            state = state * 1664525 + 1013904223;
            bytes[i] = alphabet[(state >> 16) % sizeof alphabet];
        }
        read_bytes(bytes, 24);
        size_t previous = 0;
        bool ordered = true;
        VECTOR_EACH(statement, &source.statements) {
            ordered &= previous <= statement->start && statement->start < statement->end;
            previous = statement->end;
        }
        ck_assert(ordered && previous <= source.file.length);
    }
}
END_TEST

Suite *unit_suite(void)
{
    TCase *cases = tcase_create("source");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_set_timeout(cases, 60);
    tcase_add_loop_test(cases, cuts_statements, 0, COUNT_OF(cuts));
    tcase_add_test(cases, follows_the_syntax);
    tcase_add_test(cases, tells_registers_from_other_percent_signs);
    tcase_add_test(cases, follows_line_markers);
    tcase_add_test(cases, quotes_and_unquotes);
    tcase_add_test(cases, cuts_any_bytes_in_order);
    Suite *suite = suite_create("source");
    suite_add_tcase(suite, cases);
    return suite;
}
