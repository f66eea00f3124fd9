/* The page of a sweep. The last key's values are the colours, and those of the keys before
   it make the groups. A point that failed, or whose results differ, gets no bar. */

#include "config.h"

#include "page/page.h"

#include "page/frame.h"
#include "page/markup.h"
#include "page/sections.h"
#include "page/values.h"

#include <math.h>
#include <string.h>

enum { MOST_GROUPS = 24, MOST_COLUMNS = 72, MOST_TIMES = 48 };

struct sweep {
    struct arena *arena;
    const string_list *keys;
    const struct page_point *points, *end;
    size_t grouping_keys;
};

static const json_t *offloaded(const struct page_point *point)
{
    return json_object_get(point->comparison, "offloaded");
}

/* Why POINT's speed-up does not count, or NULL. */
static const char *trouble(const struct page_point *point)
{
    if (!point->comparison)
        return "failed";
    if (!json_is_true(json_object_get(point->comparison, "identical")))
        return "results differ";
    return number_at(offloaded(point), "signal") > 0 ? "crashed" : NULL;
}

static double speedup(const struct page_point *point)
{
    return trouble(point) ? (double)NAN : number_at(point->comparison, "speedup");
}

static const char *joined(struct arena *arena, const char *const *words, size_t count)
{
    struct text text = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        text_printf(&text, "%s%s", i ? ", " : "", words[i]);
    return text_string(&text);
}

static const char *group_label(const struct sweep *sweep, const struct page_point *point)
{
    return joined(sweep->arena, point->values, sweep->grouping_keys);
}

static const char *series_name(const struct sweep *sweep, const struct page_point *point)
{
    return sweep->grouping_keys < sweep->keys->count ? point->values[sweep->grouping_keys] : "";
}

static bool starts_group(const struct sweep *sweep, const struct page_point *point)
{
    return sweep->keys->count > 1 && point > sweep->points &&
           strcmp(group_label(sweep, point), group_label(sweep, point - 1)) != 0;
}

/* Adds NAME if it is new. */
static size_t number_of(struct arena *arena, string_list *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return i;
    VECTOR_PUSH(arena, names, name);
    return names->count - 1;
}

/* False if they would be too many to read. */
static bool draw_columns(struct text *page, const struct sweep *sweep, struct bar_chart chart)
{
    struct arena *arena = sweep->arena;
    string_list groups = {0}, series = {0};
    double values[MOST_GROUPS][CHART_COLOURS];
    for (size_t i = 0; i < (size_t)MOST_GROUPS * CHART_COLOURS; i++)
        values[i / CHART_COLOURS][i % CHART_COLOURS] = NAN;
    for (const struct page_point *point = sweep->points; point < sweep->end; point++) {
        const size_t group = number_of(arena, &groups, group_label(sweep, point));
        const size_t column = number_of(arena, &series, series_name(sweep, point));
        if (group >= MOST_GROUPS || column >= CHART_COLOURS ||
            groups.count * series.count > MOST_COLUMNS)
            return false;
        values[group][column] = speedup(point);
    }
    const bool has_series = sweep->grouping_keys < sweep->keys->count;
    for (size_t i = 0; i < series.count; i++)
        VECTOR_PUSH(arena, &chart.series,
                    (struct series){has_series ? series.items[i] : NULL, chart_colour(i)});
    for (size_t i = 0; i < groups.count; i++)
        VECTOR_PUSH(arena, &chart.groups, (struct bar_group){groups.items[i], values[i]});
    if (has_series)
        chart.series_title = arena_printf(arena, "%s:", sweep->keys->items[sweep->grouping_keys]);
    chart.group_title = joined(arena, sweep->keys->items, sweep->grouping_keys);
    chart_columns(page, &chart);
    return true;
}

static void draw_rows(struct text *page, const struct sweep *sweep, struct bar_chart chart)
{
    struct arena *arena = sweep->arena;
    VECTOR_PUSH(arena, &chart.series, (struct series){NULL, chart_colour(0)});
    for (const struct page_point *point = sweep->points; point < sweep->end; point++) {
        double *value = ARENA_NEW(arena, double, 1);
        *value = speedup(point);
        VECTOR_PUSH(arena, &chart.groups,
                    (struct bar_group){joined(arena, point->values, sweep->keys->count), value,
                                       .remark = trouble(point) ? trouble(point)
                                                                : ratio_text(arena, *value),
                                       .stands_apart = starts_group(sweep, point)});
    }
    chart_stacks(page, &chart);
}

static void draw_points(struct text *page, const struct sweep *sweep, const struct page_point *best)
{
    struct arena *arena = sweep->arena;
    const char *keys = joined(arena, sweep->keys->items, sweep->keys->count);
    const struct bar_chart chart = {{arena_printf(arena, "Speed-up, by %s", keys)},
                                    "speed-up (×)",
                                    .level = {baseline_name(best->comparison), 1}};
    if (!draw_columns(page, sweep, chart))
        draw_rows(page, sweep, chart);

    spender_list spenders = {0};
    for (const struct page_point *point = sweep->points; point < sweep->end; point++)
        if (!trouble(point))
            VECTOR_PUSH(arena, &spenders,
                        (struct spender){joined(arena, point->values, sweep->keys->count),
                                         offloaded(point), starts_group(sweep, point)});
    if (spenders.count <= MOST_TIMES)
        draw_time(page, arena_printf(arena, "Where the PIM version's time went, by %s", keys),
                  &spenders);
}

static void put_figures(struct text *page, const struct page_point *point)
{
    struct arena *arena = page->arena;
    const json_t *report = offloaded(point);
    const char *const cells[] = {
        time_text(arena, number_in(point->comparison, "baseline", "time_ns")),
        time_text(arena, number_at(report, "time_ns")),
        ratio_text(arena, number_at(point->comparison, "speedup")),
        ratio_text(arena, number_at(point->comparison, "energy_gain")),
        percent_text(arena, number_at(report, "bandwidth_gb_per_s"),
                     number_at(report, "peak_gb_per_s"))};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        markup(page, "<td class='n'>%s</td>", point->comparison ? cells[i] : "");
    if (trouble(point))
        markup(page, "<td><b>%s</b></td>", trouble(point));
    else
        markup(page, "<td>%s</td>",
               number_in(report, "pim", "instructions") > 0
                   ? key_words(arena, string_at(report, "limited_by"))
                   : "not offloaded");
}

static void put_table(struct text *page, const struct sweep *sweep, const struct page_point *best)
{
    text_puts(page, "<h2>Every point</h2>\n<div class='wide'><table>\n<tr>");
    VECTOR_EACH(key, sweep->keys)
        markup(page, "<th>%s</th>", *key);
    text_puts(page, "<th class='n'>baseline</th><th class='n'>with PIM</th>"
                    "<th class='n'>speed-up</th><th class='n'>energy gain</th>"
                    "<th class='n'>of peak GB/s</th><th>limited by</th></tr>\n");
    for (const struct page_point *point = sweep->points; point < sweep->end; point++) {
        text_puts(page, point == best ? "<tr class='best'>" : "<tr>");
        for (size_t i = 0; i < sweep->keys->count; i++)
            markup(page, "<td>%s</td>", point->values[i]);
        put_figures(page, point);
        text_puts(page, "</tr>\n");
    }
    text_puts(page, "</table></div>\n");
}

const char *page_of_sweep(struct arena *arena, const char *title, const string_list *keys,
                          const struct page_point *points, size_t count)
{
    const struct sweep sweep = {arena, keys, points, points + count,
                                keys->count > 1 ? keys->count - 1 : keys->count};
    struct text page = frame_start(arena, "pim-compare", title);
    const struct page_point *best = sweep.end;
    size_t troubled = 0;
    for (const struct page_point *point = points; point < sweep.end; point++) {
        if (trouble(point))
            troubled++;
        else if (best == sweep.end || speedup(point) > speedup(best))
            best = point;
    }
    if (troubled)
        frame_warning(&page, "%zu of the %zu points failed, crashed or gave different results.",
                      troubled, count);
    if (best < sweep.end)
        draw_points(&page, &sweep, best);
    put_table(&page, &sweep, best);
    if (best == sweep.end)
        return frame_finish(&page, NULL);

    text_puts(&page, "<h2>The best speed-up");
    for (size_t i = 0; i < keys->count; i++)
        markup(&page, "%s %s=%s", i ? "," : ":", keys->items[i], best->values[i]);
    text_puts(&page, "</h2>\n");
    show_comparison(&page, best->comparison);
    return frame_finish(&page, offloaded(best));
}
