/* Escaping, axes, and the pages of comparisons and sweeps. */

#include "config.h"

#include "page/markup.h"
#include "page/page.h"
#include "page/scale.h"
#include "testsuite/unit.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static struct arena arena;

static void release(void)
{
    arena_free(&arena);
}

static const char *escaped(const char *string)
{
    struct text text = {.arena = &arena};
    markup(&text, "%s", string);
    return text_string(&text);
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

START_TEST(formats_as_printf_does)
{
    struct text text = {.arena = &arena};
    markup(&text, "<p a='%s'>%zu %.2f %g %.15g 5%%</p>", "'<&>\"", (size_t)7, 1.5, 0.25, 7491200.0);
    ck_assert_str_eq(text_string(&text),
                     "<p a='&#39;&lt;&amp;&gt;&quot;'>7 1.50 0.25 7491200 5%</p>");
    ck_assert_str_eq(escaped("é行😀\t"), "é行😀\t");
    ck_assert_str_eq(escaped("\xc0\xbc"), "\\xc0\\xbc"); /* an overlong '<' */
    ck_assert_str_eq(escaped("\xe2\x82<"), "\\xe2\\x82&lt;");
    ck_assert_str_eq(escaped("\xf4\x90\x80\x80"), "\\xf4\\x90\\x80\\x80");
    ck_assert_str_eq(shortened(&arena, "ééééé", 4), "ééé…");
    ck_assert_str_eq(shortened(&arena, "éééé", 4), "éééé");
}
END_TEST

/* jansson is the judge of UTF-8. */
START_TEST(any_bytes_become_text)
{
    uint32_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        char bytes[9] = "";
        for (size_t i = 0; i + 1 < sizeof bytes; i++)
            bytes[i] = (char)((seed = seed * 1664525 + 1013904223) >> 24);
        const char *text = escaped(shortened(&arena, bytes, 1 + seed % 40));
        json_t *string = json_string(text);
        ck_assert(string && !strpbrk(text, "<>'\"\n\r\033"));
        json_decref(string);
    }
}
END_TEST

START_TEST(scales_span_their_values)
{
    for (int low = -40; low < 30; low++)
        for (int span = 0; span < 70; span += 3) {
            const double least = pow(1.9, low), most = pow(1.9, low + span);
            const struct scale logarithmic = logarithmic_scale(least, most, 10, 110);
            const struct scale linear = linear_scale(least, 10, 110);
            ck_assert(scale_least(&logarithmic) <= least && scale_most(&logarithmic) >= most);
            ck_assert(scale_most(&linear) >= least && scale_most(&linear) < 2 * least);
        }
    const struct scale decades = logarithmic_scale(0.1, 10, 100, 0),
                       tens = linear_scale(47, 0, 100);
    ck_assert_double_eq_tol(scale_place(&decades, 1), 50, 1e-9);
    ck_assert_double_eq_tol(scale_place(&tens, 10), 20, 1e-9);
}
END_TEST

static json_t *comparison(double speedup, bool is_identical)
{
    return json_pack("{sb sf sf s{sf s{sf}} s{sf s{sf} s{si}}}", "identical", is_identical,
                     "speedup", speedup, "energy_gain", 1.5, "baseline", "time_ns", 100 * speedup,
                     "causes_ns", "host", 100 * speedup, "offloaded", "time_ns", 100.0, "causes_ns",
                     "host", 100.0, "pim", "instructions", 9);
}

START_TEST(a_comparison_warns_of_different_results)
{
    json_t *same = comparison(4, true), *different = comparison(4, false);
    const char *page = page_of_comparison(&arena, "t", same);
    ck_assert(strstr(page, "4.00×") && strstr(page, "400.0 ns") && !strstr(page, "NOT identical"));
    ck_assert(strstr(page_of_comparison(&arena, "t", different), "NOT identical"));
    json_decref(same);
    json_decref(different);
}
END_TEST

/* Point N has a speed-up of N + 1, but the first failed and the last gave other results. */
static const char *sweep_page(size_t groups, size_t series)
{
    const size_t count = groups * series;
    const char *keys[] = {"<a>", "<b>"};
    struct page_point *points = ARENA_NEW(&arena, struct page_point, count);
    json_t *kept = json_array();
    for (size_t i = 0; i < count; i++) {
        const char **values = ARENA_NEW(&arena, const char *, 2);
        values[0] = arena_printf(&arena, "<g%zu", i / series);
        values[1] = arena_printf(&arena, "<s%zu", i % series);
        json_array_append_new(kept, comparison((double)i + 1, i + 1 < count));
        points[i] = (struct page_point){values, i ? json_array_get(kept, i) : NULL};
    }
    const char *page = page_of_sweep(&arena, "<q>", &(string_list){keys, 2}, points, count);
    json_decref(kept);
    ck_assert(!strstr(page, "<a>") && !strstr(page, "<q>") && !strstr(page, "<g0") &&
              !strstr(page, "<s1") && !strstr(page, "nan"));
    return page;
}

START_TEST(a_sweep_groups_its_bars)
{
    const char *page = sweep_page(2, 3);
    ck_assert(strstr(page, "<title>&lt;g0, &lt;s2: 3.00</title>"));
    ck_assert(strstr(page, "<title>&lt;g1, &lt;s0: 4.00</title>"));
    ck_assert_uint_eq(occurrences(page, "<title>&lt;g"), 4);
    ck_assert(strstr(page, "The best speed-up: &lt;a&gt;=&lt;g1, &lt;b&gt;=&lt;s1"));
    ck_assert(strstr(page, "2 of the 6 points"));
}
END_TEST

START_TEST(a_sweep_may_be_large_or_fruitless)
{
    ck_assert_uint_eq(occurrences(sweep_page(30, 2), "<title>&lt;g"), 58);
    ck_assert_uint_eq(occurrences(sweep_page(2, 9), "<title>&lt;g"), 16);
    const char *page = sweep_page(1, 2);
    ck_assert(!strstr(page, "<svg") && strstr(page, "<b>failed") && strstr(page, "results differ"));
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("page");
    TCase *tests = tcase_create("page");
    tcase_add_checked_fixture(tests, NULL, release);
    tcase_add_test(tests, formats_as_printf_does);
    tcase_add_test(tests, any_bytes_become_text);
    tcase_add_test(tests, scales_span_their_values);
    tcase_add_test(tests, a_comparison_warns_of_different_results);
    tcase_add_test(tests, a_sweep_groups_its_bars);
    tcase_add_test(tests, a_sweep_may_be_large_or_fruitless);
    suite_add_tcase(suite, tests);
    return suite;
}
