/* Arenas, text, maps, diagnostics, files and child processes. */

#include "config.h"

#include "support/file.h"
#include "support/limit.h"
#include "support/map.h"
#include "support/process.h"
#include "testsuite/unit.h"

#include <signal.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct arena arena;
static struct diagnostics diag;

static void set_up(void)
{
    diag = (struct diagnostics){.tool = "tool", .text.arena = &arena};
}

static void tear_down(void)
{
    temporaries_remove();
    arena_free(&arena);
}

START_TEST(allocations_are_zeroed_aligned_and_apart)
{
    for (size_t size = 1; size < 200000; size = 2 * size + 1) {
        char *bytes = arena_alloc(&arena, size, 1);
        ck_assert_uint_eq((uintptr_t)bytes % alignof(max_align_t), 0);
        ck_assert(bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
        memset(bytes, 0xff, size);
    }
}
END_TEST

START_TEST(an_overflowing_size_is_exhaustion)
{
    arena_alloc(&arena, SIZE_MAX / 2 + 2, 2);
}
END_TEST

START_TEST(a_vector_keeps_its_items_as_it_grows)
{
    VECTOR(size_t) numbers = {0};
    VECTOR_PUSH(&arena, &numbers, 0);
    for (size_t i = 0; i < 1000; i++)
        VECTOR_PUSH(&arena, &numbers, numbers.items[i] + 1);
    size_t expected = 0;
    VECTOR_EACH(number, &numbers)
        ck_assert_uint_eq(*number, expected++);
    ck_assert_uint_eq(expected, 1001);
}
END_TEST

START_TEST(text_grows_across_every_boundary)
{
    for (int width = 1; width < 300; width++) {
        struct text text = {.arena = &arena};
        text_puts(&text, "<");
        text_printf(&text, "%*d", width, 7);
        text_append(&text, ">>", 1);
        ck_assert_str_eq(text_string(&text), arena_printf(&arena, "<%*d>", width, 7));
        ck_assert_uint_eq(text.length, (size_t)width + 2);
    }
}
END_TEST

START_TEST(suggestions_are_the_nearest_or_none)
{
    struct suggestion near = {.word = "LAOD"}, far = {.word = "fence"};
    static const char *const candidates[] = {"lead", "load", "store"};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        suggestion_offer(&near, candidates[i]);
        suggestion_offer(&far, candidates[i]);
    }
    ck_assert_str_eq(near.best, "load");
    ck_assert_str_eq(far.best, "");
}
END_TEST

START_TEST(map_slots_never_move)
{
    struct map map = {.arena = &arena};
    ck_assert_ptr_null(map_get(&map, "", 0));
    void **empty = map_slot(&map, "", 0);
    static char values[5000];
    for (size_t i = 0; i < sizeof values; i++)
        *map_slot(&map, &i, sizeof i) = &values[i];
    for (size_t i = 0; i < sizeof values; i++)
        ck_assert(map_get(&map, &i, sizeof i) == &values[i] && !map_get(&map, &i, sizeof i - 1));
    ck_assert_ptr_eq(map_slot(&map, "", 0), empty);
}
END_TEST

START_TEST(the_caret_allows_for_tabs_and_wide_characters)
{
    static const char bytes[] = "first\n\t\xc3\xa9 x\n";
    const struct file file = {"in.s", bytes, sizeof bytes - 1};
    diag_error_at(&diag, file_place(&file, (size_t)(strchr(bytes, 'x') - bytes)), "no %s", "x");
    diag_report(&diag, SEVERITY_WARNING, (struct place){0}, "hm");
    ck_assert_str_eq(text_string(&diag.text),
                     "in.s:2:5: error: no x\n\t\xc3\xa9 x\n\t  ^\ntool: warning: hm\n");
    ck_assert_uint_eq(diag.errors, 1);
}
END_TEST

START_TEST(text_files_are_made_plain)
{
    static const char *const styles[] = {"a\n\nb\n", "a\r\n\r\nb\r\n", "a\r\rb",
                                         "\357\273\277a\n\nb"};
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        struct file file = {"in", styles[i], strlen(styles[i])};
        ck_assert(file_normalize(&arena, &file, &diag));
        ck_assert_str_eq(file.bytes, styles[0]);
        ck_assert_uint_eq(file.length, strlen(styles[0]));
    }
    struct file wide = {"in", "\377\376a", 4};
    ck_assert(!file_normalize(&arena, &wide, &diag));
    ck_assert_ptr_nonnull(strstr(text_string(&diag.text), "UTF-16"));
}
END_TEST

START_TEST(writing_replaces_a_file_and_spares_its_other_names)
{
    const char *path = temporary_path(&arena, "new", &diag);
    const char *other = temporary_path(&arena, "old", &diag);
    ck_assert(file_write(path, "old", 3, &diag) && link(path, other) == 0);
    ck_assert(file_same(path, other));
    ck_assert(file_write(path, "n\0w!", 4, &diag));
    struct file file;
    ck_assert(file_read(&arena, path, &file, &diag) && file.length == 4);
    ck_assert_mem_eq(file.bytes, "n\0w!", 5);
    ck_assert(file_read(&arena, other, &file, &diag));
    ck_assert_str_eq(file.bytes, "old");
    temporaries_remove();
    ck_assert(!file_read(&arena, path, &file, &diag));
}
END_TEST

/* To meet each of them would take the tests of limits too long. */
START_TEST(the_limits_are_the_manuals)
{
    const char *top = getenv("top_srcdir");
    struct file page;
    ck_assert(
        file_read(&arena, arena_printf(&arena, "%s/doc/limits.md", top ? top : "."), &page, &diag));
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
        const struct limit_advice advice = limit_advice(limit);
        char name[32], value[32];
        ck_assert_int_eq(sscanf(advice.text, "the limit is %31[^=]=%31[^;]", name, value), 2);
        const char *row = arena_printf(&arena, "| `%s` | %s |", name, value);
        ck_assert_msg(strstr(page.bytes, row), "the manual lacks %s", row);
    }
}
END_TEST

static int status_of(const char *script, const char *argument, const char *output)
{
    struct process process = {.output = output};
    const char *const words[] = {"sh", "-c", script, argument};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        VECTOR_PUSH(&arena, &process.arguments, words[i]);
    ck_assert(process_run(&arena, &process, &diag));
    return process.status;
}

START_TEST(a_child_gets_its_arguments_whole_and_gives_its_status)
{
    const char *output = temporary_path(&arena, "output", &diag);
    ck_assert_int_eq(status_of("printf %s \"$0\"; exit 3", "a $b *", output), 3);
    struct file file;
    ck_assert(file_read(&arena, output, &file, &diag));
    ck_assert_str_eq(file.bytes, "a $b *");
    ck_assert_int_eq(status_of("kill -KILL $$", "sh", NULL), 128 + SIGKILL);
}
END_TEST

START_TEST(a_command_variable_is_split_at_blanks)
{
    string_list words = {0};
    setenv("UNIT_COMMAND", " gcc\t-m64 ", true);
    process_add_command(&arena, &words, "UNIT_COMMAND", "cc");
    setenv("UNIT_COMMAND", " ", true);
    process_add_command(&arena, &words, "UNIT_COMMAND", "cc");
    struct text joined = {.arena = &arena};
    VECTOR_EACH(word, &words)
        text_printf(&joined, "[%s]", *word);
    ck_assert_str_eq(text_string(&joined), "[gcc][-m64][cc]");
}
END_TEST

Suite *unit_suite(void)
{
    TCase *tests = tcase_create("support");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, allocations_are_zeroed_aligned_and_apart);
    tcase_add_test_raise_signal(tests, an_overflowing_size_is_exhaustion, SIGABRT);
    tcase_add_test(tests, a_vector_keeps_its_items_as_it_grows);
    tcase_add_test(tests, text_grows_across_every_boundary);
    tcase_add_test(tests, suggestions_are_the_nearest_or_none);
    tcase_add_test(tests, map_slots_never_move);
    tcase_add_test(tests, the_caret_allows_for_tabs_and_wide_characters);
    tcase_add_test(tests, text_files_are_made_plain);
    tcase_add_test(tests, writing_replaces_a_file_and_spares_its_other_names);
    tcase_add_test(tests, the_limits_are_the_manuals);
    tcase_add_test(tests, a_child_gets_its_arguments_whole_and_gives_its_status);
    tcase_add_test(tests, a_command_variable_is_split_at_blanks);
    Suite *suite = suite_create("support");
    suite_add_tcase(suite, tests);
    return suite;
}
