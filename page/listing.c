/* Tables of code: the costliest functions, and the hot loops line by line. */

#include "config.h"

#include "page/markup.h"
#include "page/sections.h"
#include "page/values.h"

#include <math.h>
#include <string.h>

#define LONGEST_BAR 50.0

enum { FUNCTIONS_SHOWN = 10 };

static bool is_timed(const json_t *report)
{
    return json_object_get(report, "time_ns");
}

/* Three cells: the time of FIGURES, its share of the run's, and its chief cause. A time of
   LONGEST gets a whole bar. */
static void put_time(struct text *page, const json_t *report, const json_t *figures, double longest)
{
    struct arena *arena = page->arena;
    const double time = number_at(figures, "time_ns");
    const char *cause = string_at(figures, "limited_by");
    if (time > 0)
        markup(page,
               "<td class='n'>%s</td><td class='n'>%s</td><td class='cause'>"
               "<span class='bar' style='width:%.0fpx;background:%s'></span>%s</td>",
               time_text(arena, time), percent_text(arena, time, number_at(report, "time_ns")),
               ceil(LONGEST_BAR * time / longest), cause_colour(report, cause),
               key_words(arena, cause));
    else if (is_timed(report))
        text_puts(page, "<td></td><td></td><td></td>");
}

static const char *time_headings(const json_t *report)
{
    return is_timed(report) ? "<th class='n'>time</th><th class='n'>share</th><th>limited by</th>"
                            : "";
}

static double longest_time(const json_t *array)
{
    double longest = 0;
    for (size_t i = 0; i < json_array_size(array); i++)
        longest = fmax(longest, number_at(json_array_get(array, i), "time_ns"));
    return longest;
}

static void put_count(struct text *page, const json_t *object, const char *key)
{
    markup(page, "<td class='n'>%s</td>",
           json_object_get(object, key) ? count_text(page->arena, number_at(object, key)) : "");
}

void section_functions(struct text *page, const json_t *report, const char *whose)
{
    const json_t *functions = json_object_get(report, "functions");
    const size_t count = json_array_size(functions);
    const double longest = longest_time(functions);
    if (count == 0)
        return;
    markup(page, "<h2>Functions%s</h2>\n<div class='wide'><table>\n<tr><th>function</th>", whose);
    text_puts(page, "<th class='n'>PIM instructions</th><th class='n'>host instructions</th>");
    text_printf(page, "%s</tr>\n", time_headings(report));
    for (size_t i = 0; i < count && i < FUNCTIONS_SHOWN; i++) {
        const json_t *function = json_array_get(functions, i);
        markup(page, "<tr><td>%s</td>", string_at(function, "name"));
        put_count(page, function, "pim_instructions");
        put_count(page, function, "host_instructions");
        put_time(page, report, function, longest);
        text_puts(page, "</tr>\n");
    }
    text_puts(page, "</table></div>\n");
    if (count > FUNCTIONS_SHOWN)
        markup(page, "<p class='faint'>And %zu more, which --json lists.</p>\n",
               count - FUNCTIONS_SHOWN);
}

static bool is_same_place(const json_t *a, const json_t *b)
{
    return number_at(a, "line") == number_at(b, "line") &&
           strcmp(string_at(a, "file"), string_at(b, "file")) == 0;
}

/* The source of hand-written code would only repeat each instruction. */
static bool is_from_assembly(const json_t *line)
{
    return has_suffix(string_at(line, "file"), ".s") || has_suffix(string_at(line, "file"), ".S");
}

static void put_instruction(struct text *page, const json_t *report, const json_t *line,
                            double longest)
{
    const char *place =
        is_from_assembly(line)
            ? arena_printf(page->arena, "%s:%.0f", string_at(line, "file"), number_at(line, "line"))
            : "";
    markup(page, "<tr class='%s'>", strcmp(string_at(line, "kind"), "pim") == 0 ? "pim" : "host");
    put_count(page, line, "executions");
    put_time(page, report, line, longest);
    markup(page, "<td class='n faint'>%s</td><td class='text'>%s</td>",
           arena_printf(page->arena, "%llx", json_integer_value(json_object_get(line, "address"))),
           string_at(line, "text"));
    markup(page, "<td class='n faint'>%s</td></tr>\n", place);
}

static void put_source(struct text *page, const json_t *line, size_t margin)
{
    const json_t *source = json_object_get(line, "source");
    for (size_t i = 0; i == 0 || i < json_array_size(source); i++) {
        const char *text = json_string_value(json_array_get(source, i));
        markup(page,
               "<tr class='source'><td colspan='%zu' class='faint'>%s:%.0f</td>"
               "<td colspan='2'>%s</td></tr>\n",
               margin, string_at(line, "file"), number_at(line, "line") + (double)i,
               text ? text : "");
    }
}

static void put_lines(struct text *page, const json_t *report, const json_t *lines)
{
    const size_t margin = is_timed(report) ? 5 : 2;
    const double longest = longest_time(lines);
    const json_t *placed = NULL;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        const double omitted = number_at(line, "omitted");
        if (omitted > 0) {
            markup(page,
                   "<tr><td colspan='%zu'></td>"
                   "<td colspan='2' class='faint'>… %.0f instruction%s</td></tr>\n",
                   margin, omitted, omitted == 1 ? "" : "s");
            continue;
        }
        if (json_object_get(line, "line") && !is_from_assembly(line) &&
            !is_same_place(line, placed)) {
            put_source(page, line, margin);
            placed = line;
        }
        put_instruction(page, report, line, longest);
    }
}

static void put_loop(struct text *page, const json_t *report, const json_t *loop)
{
    struct arena *arena = page->arena;
    const bool is_loop = json_is_true(json_object_get(loop, "is_loop"));
    markup(page, "<h3>%s <code>%s</code>", is_loop ? "A loop in" : "Outside the loops of",
           string_at(loop, "function"));
    if (is_timed(report))
        markup(page, ": %s, %s of the time", time_text(arena, number_at(loop, "time_ns")),
               percent_text(arena, number_at(loop, "time_ns"), number_at(report, "time_ns")));
    text_printf(page,
                "</h3>\n<div class='wide'><table class='code'>\n<tr><th class='n'>count</th>%s"
                "<th class='n'>address</th><th colspan='2'>instruction</th></tr>\n",
                time_headings(report));
    put_lines(page, report, json_object_get(loop, "lines"));
    text_puts(page, "</table></div>\n");
}

void section_loops(struct text *page, const json_t *report, const char *whose)
{
    const json_t *loops = json_object_get(report, "loops");
    if (json_array_size(loops) == 0)
        return;
    markup(page,
           "<h2>Hot loops%s</h2>\n<p class='faint'>A loop's figures leave out its inner loops and "
           "its callees. %sSource lines need a build with -g.</p>\n",
           whose,
           is_timed(report) ? "Work that is hidden behind other work has no time, and a block of "
                              "host code has its time at its first instruction. "
                            : "");
    for (size_t i = 0; i < json_array_size(loops); i++)
        put_loop(page, report, json_array_get(loops, i));
}
