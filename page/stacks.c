/* Rows of bars that lie end to end, on one linear axis. */

#include "config.h"

#include "page/canvas.h"
#include "page/markup.h"
#include "page/values.h"

#include <math.h>

#define ROW_HEIGHT 26.0
#define BAR_HEIGHT 19.0
#define GAP 8.0

enum { LONGEST_LABEL = 44 };

static double total(const struct bar_chart *chart, const struct bar_group *group)
{
    double sum = 0;
    for (size_t i = 0; i < chart->series.count; i++)
        sum += fmax(group->values[i], 0);
    return sum;
}

static struct scale choose_scale(struct arena *arena, const struct bar_chart *chart)
{
    double most = chart->level.value, labels = 0, remarks = 0;
    VECTOR_EACH(group, &chart->groups) {
        most = fmax(most, total(chart, group));
        labels = fmax(labels, label_width(shortened(arena, group->label, LONGEST_LABEL)));
        remarks = fmax(remarks, label_width(group->remark));
    }
    return linear_scale(most, CANVAS_MARGIN + labels + GAP, CANVAS_WIDTH - remarks - 2 * GAP);
}

static void draw_row(struct canvas *canvas, const struct bar_chart *chart,
                     const struct scale *scale, const struct bar_group *group, double y)
{
    struct arena *arena = canvas->body.arena;
    const double baseline = y + BAR_HEIGHT / 2 + LETTER_MIDDLE, whole = total(chart, group);
    double sum = 0, x = scale->from;
    canvas_label(canvas, x - GAP, baseline, "end", shortened(arena, group->label, LONGEST_LABEL));
    for (size_t i = 0; i < chart->series.count; i++) {
        const struct series *series = &chart->series.items[i];
        if (!(group->values[i] > 0))
            continue;
        sum += group->values[i];
        const double width = scale_place(scale, sum) - x;
        const char *share = percent_text(arena, group->values[i], whole);
        canvas_box(canvas, x, y, width, BAR_HEIGHT, series->colour,
                   series->name ? arena_printf(arena, "%s: %s", series->name, share)
                                : group->label);
        if (chart->series.count > 1 && width > label_width(share) + GAP)
            markup(&canvas->body,
                   "<text x='%.1f' y='%.1f' text-anchor='middle' fill='#000'>%s</text>\n",
                   x + width / 2, baseline, share);
        x += width;
    }
    canvas_label(canvas, x + GAP, baseline, "start", group->remark);
}

static double room_above(const struct bar_group *group)
{
    return group->stands_apart ? ROW_HEIGHT / 2 : 0;
}

void chart_stacks(struct text *out, const struct bar_chart *chart)
{
    struct canvas canvas = canvas_start(out->arena, &chart->caption);
    canvas_legend(&canvas, chart->series_title, &chart->series, NULL);
    const struct scale scale = choose_scale(out->arena, chart);
    const double top = canvas.bottom + (chart->level.label ? LINE_HEIGHT : 0);
    double bottom = top;
    VECTOR_EACH(group, &chart->groups)
        bottom += room_above(group) + ROW_HEIGHT;
    canvas_x_axis(&canvas, &scale, top, bottom, chart->axis);

    double y = top + (ROW_HEIGHT - BAR_HEIGHT) / 2;
    VECTOR_EACH(group, &chart->groups) {
        y += room_above(group);
        draw_row(&canvas, chart, &scale, group, y);
        y += ROW_HEIGHT;
    }
    if (chart->level.label) {
        const double x = scale_place(&scale, chart->level.value);
        canvas_dashes(&canvas, x, top, x, bottom);
        canvas_label(&canvas, x, top - LETTER_MIDDLE, "middle", chart->level.label);
    }
    canvas_finish(&canvas, out);
}
