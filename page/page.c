/* The pages of one run and of one comparison: which sections, in which order. */

#include "config.h"

#include "page/page.h"

#include "page/frame.h"
#include "page/sections.h"
#include "page/values.h"

enum { FUNCTIONS_DRAWN = 6 };

static void section_time(struct text *page, const spender_list *runs, const json_t *functions)
{
    struct arena *arena = page->arena;
    const json_t *first = runs->items[0].figures;
    if (number_at(first, "time_ns") <= 0)
        return;
    spender_list spenders = {0};
    VECTOR_EACH(run, runs)
        VECTOR_PUSH(arena, &spenders, *run);
    const size_t count = json_array_size(functions);
    for (size_t i = 0; count > 1 && i < count && i < FUNCTIONS_DRAWN; i++) {
        const json_t *function = json_array_get(functions, i);
        if (number_at(function, "time_ns") > 0)
            VECTOR_PUSH(arena, &spenders,
                        (struct spender){string_at(function, "name"), function, i == 0});
    }
    text_puts(page, json_object_get(first, "causes_ns") ? "<h2>Where the time went</h2>\n"
                                                        : "<h2>Where the energy went</h2>\n");
    draw_time(page, "Time, by what the run waited for", &spenders);
    draw_energy(page, runs);
}

const char *page_of_run(struct arena *arena, const char *title, const json_t *report)
{
    struct text page = frame_start(arena, "pim-sim", title);
    struct spender run = {json_object_get(report, "region") ? "the region" : "the run", report};
    summarize_run(&page, report);
    section_time(&page, &(spender_list){&run, 1}, json_object_get(report, "functions"));
    section_lanes(&page, report);
    section_vaults(&page, report);
    section_roofline(&page, report, NULL);
    section_functions(&page, report, "");
    section_loops(&page, report, "");
    return frame_finish(&page, report);
}

static void section_gains(struct text *page, const json_t *comparison)
{
    struct arena *arena = page->arena;
    const double gains[] = {number_at(comparison, "speedup"), number_at(comparison, "energy_gain")};
    static const char *const names[] = {"speed-up", "energy gain"};
    struct bar_chart chart = {{"Gains of the PIM version"},
                              "the baseline's time or energy over the PIM version's (×)",
                              .level = {baseline_name(comparison), 1}};
    if (gains[0] <= 0)
        return;
    VECTOR_PUSH(arena, &chart.series, (struct series){NULL, chart_colour(0)});
    for (size_t i = 0; i < COUNT_OF(gains); i++) {
        const char *remark = arena_printf(arena, "%s×", ratio_text(arena, gains[i]));
        VECTOR_PUSH(arena, &chart.groups,
                    (struct bar_group){names[i], &gains[i], .remark = remark});
    }
    chart_stacks(page, &chart);
}

void show_comparison(struct text *page, const json_t *comparison)
{
    const json_t *baseline = json_object_get(comparison, "baseline");
    const json_t *offloaded = json_object_get(comparison, "offloaded");
    struct spender runs[] = {{baseline_name(comparison), baseline}, {"with PIM", offloaded}};
    summarize_comparison(page, comparison);
    section_gains(page, comparison);
    section_time(page, &(spender_list){runs, COUNT_OF(runs)}, NULL);
    section_lanes(page, offloaded);
    section_vaults(page, offloaded);
    section_roofline(page, offloaded, baseline);
    section_functions(page, offloaded, " with PIM");
    section_loops(page, offloaded, " with PIM");
    section_loops(page, baseline, " of the baseline");
}

const char *page_of_comparison(struct arena *arena, const char *title, const json_t *comparison)
{
    struct text page = frame_start(arena, "pim-compare", title);
    show_comparison(&page, comparison);
    return frame_finish(&page, json_object_get(comparison, "offloaded"));
}
