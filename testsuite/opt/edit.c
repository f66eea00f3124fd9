/* Where edits land, and which of the user's lines they are counted to. */

#include "config.h"

#include "opt/edit.h"
#include "testsuite/opt/fixture.h"

START_TEST(insertions_get_lines_of_their_own)
{
    const struct source *source = &survey_of("  nop # one\na: clc; stc /* two\n */\n")->source;
    struct edits edits = {&test_arena, source};
    struct draft draft = {source, source->file};
    edit_insert_before(&edits, 1, "#5\n");
    edit_insert_after(&edits, 0, "#3\n");
    edit_insert_after(&edits, 0, "#4\n");
    edit_replace(&edits, 0, "hlt");
    edit_insert_before(&edits, 0, "#1\n");
    edit_insert_before(&edits, 0, "#2\n");
    edit_insert_before(&edits, 2, "#6\n");
    edit_insert_after(&edits, 3, "#7\n");
    edits_apply(&edits, &draft);
    ck_assert_str_eq(draft.file.bytes,
                     "#1\n#2\n  hlt # one\n#3\n#4\n#5\na:\n#6\n clc; stc\n#7\n /* two\n */\n");

    struct text text = {.arena = &test_arena};
    draft_renumber(&draft, "test.s:3:1: x\nline\ntest.s:9: y\ntest.s:12: z\n", &text);
    ck_assert_str_eq(text.bytes, "test.s:1:1: x\nline\ntest.s:2: y\ntest.s:3: z\n");
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("edit");
    tcase_add_test(add_case(suite, "edit"), insertions_get_lines_of_their_own);
    return suite;
}
