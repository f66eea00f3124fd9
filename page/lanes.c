/* Launched kernels: a row for each, and what their lanes spent the time on. */

#include "config.h"

#include "page/markup.h"
#include "page/sections.h"
#include "page/values.h"

static void put_kernel(struct text *page, const json_t *kernel)
{
    static const char *const counts[] = {"launches", "bundles", "operations", "flops"};
    struct arena *arena = page->arena;
    const double remote = number_at(kernel, "remote_bytes");
    const double bytes = remote + number_at(kernel, "local_bytes");
    const double latency = number_at(kernel, "mean_load_latency_ns");
    markup(page, "<tr><td>%s</td>", string_at(kernel, "name"));
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        markup(page, "<td class='n'>%s</td>", count_text(arena, number_at(kernel, counts[i])));
    markup(page, "<td class='n'>%s</td>", bytes > 0 ? percent_text(arena, remote, bytes) : "");
    if (json_object_get(kernel, "time_ns"))
        markup(page, "<td class='n'>%s</td><td class='n'>%s</td><td class='n'>%s</td>",
               time_text(arena, number_at(kernel, "time_ns")),
               percent_text(arena, number_at(kernel, "share_of_peak"), 1),
               latency > 0 ? time_text(arena, latency) : "");
    text_puts(page, "</tr>\n");
}

static void put_kernels(struct text *page, const json_t *kernels, bool is_timed)
{
    text_printf(page,
                "<div class='wide'><table>\n<tr><th>kernel</th><th class='n'>launches</th>"
                "<th class='n'>bundles</th><th class='n'>operations</th><th class='n'>flops</th>"
                "<th class='n'>remote bytes</th>%s</tr>\n",
                is_timed ? "<th class='n'>jobs' time</th><th class='n'>of peak</th>"
                           "<th class='n'>load latency</th>"
                         : "");
    for (size_t i = 0; i < json_array_size(kernels); i++)
        put_kernel(page, json_array_get(kernels, i));
    text_puts(page, "</table></div>\n");
}

void section_lanes(struct text *page, const json_t *report)
{
    const json_t *launched = json_object_get(report, "launched");
    const json_t *lanes = json_object_get(launched, "lanes");
    const bool is_timed = json_object_get(launched, "time_ns");
    if (!launched)
        return;
    text_puts(page, "<h2>Kernels and lanes</h2>\n");
    put_kernels(page, json_object_get(launched, "kernels"), is_timed);

    spender_list spenders = {0};
    for (size_t i = 0; is_timed && i < json_array_size(lanes); i++) {
        const json_t *lane = json_array_get(lanes, i);
        const bool opens_quadrant = i > 0 && number_at(json_array_get(lanes, i - 1), "quadrant") !=
                                                 number_at(lane, "quadrant");
        const char *label = arena_printf(page->arena, "lane %.0f", number_at(lane, "lane"));
        VECTOR_PUSH(page->arena, &spenders, (struct spender){label, lane, opens_quadrant});
    }
    if (spenders.count)
        draw_lane_time(page, &spenders);
}
