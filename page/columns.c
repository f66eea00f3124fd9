/* Groups of upright bars. Labels turn when they would not fit lying down. */

#include "config.h"

#include "page/canvas.h"
#include "page/markup.h"
#include "page/values.h"

#include <math.h>

#define PLOT_HEIGHT 290.0
#define PLOT_LEFT 70.0
#define WIDEST_BAR 56.0
#define BARS_SHARE 0.84 /* of a group's room */
#define NARROWEST_LABELLED 8.5
#define LABEL_ROOM 1.12 /* of the axis, for labels beyond the bars */
#define LINEAR_SPREAD 25.0
#define SLANT 40.0

enum { LONGEST_LABEL = 26 };

struct layout {
    const struct bar_chart *chart;
    struct canvas canvas;
    struct scale scale;
    double left, right, group_width, bar_width;
};

struct range {
    double least, most;
};

static void take_in(struct range *range, const double *values, size_t count)
{
    for (size_t i = 0; values && i < count; i++)
        if (values[i] > 0)
            *range = (struct range){fmin(range->least, values[i]), fmax(range->most, values[i])};
}

static struct scale choose_scale(const struct bar_chart *chart, double top)
{
    struct range range = {1, 1};
    take_in(&range, &chart->level.value, 1);
    VECTOR_EACH(group, &chart->groups) {
        take_in(&range, group->values, chart->series.count);
        take_in(&range, group->marks, chart->series.count);
    }
    const double spread = range.most / range.least, room = pow(spread, LABEL_ROOM - 1);
    return spread > LINEAR_SPREAD
               ? logarithmic_scale(range.least / room, range.most * room, top + PLOT_HEIGHT, top)
               : linear_scale(range.most * LABEL_ROOM, top + PLOT_HEIGHT, top);
}

/* Beyond the end of a bar, which is at Y. */
static void label_value(struct layout *layout, double x, double y, bool hangs, const char *label)
{
    const double away = hangs ? LETTER_MIDDLE : -LETTER_MIDDLE;
    if (layout->bar_width >= label_width(label) * BARS_SHARE)
        canvas_label(&layout->canvas, x, y + (hangs ? 3 * away : away), "middle", label);
    else if (layout->bar_width >= NARROWEST_LABELLED)
        canvas_turned_label(&layout->canvas, x + LETTER_MIDDLE - 1, y + away,
                            hangs ? "end" : "start", 90, label);
}

static void draw_bar(struct layout *layout, const struct bar_group *group, size_t number, double x)
{
    struct arena *arena = layout->canvas.body.arena;
    const struct series *series = &layout->chart->series.items[number];
    const double value = group->values[number];
    const double root = scale_place(&layout->scale, layout->scale.is_logarithmic ? 1 : 0);
    if (isnan(value)) {
        label_value(layout, x, root, false, "–");
        return;
    }
    const double end = scale_place(&layout->scale, value), top = fmin(root, end);
    const char *label = ratio_text(arena, value);
    canvas_box(&layout->canvas, x - layout->bar_width / 2, top, layout->bar_width - 1,
               fmax(fabs(end - root), 1), series->colour,
               series->name ? arena_printf(arena, "%s, %s: %s", group->label, series->name, label)
                            : arena_printf(arena, "%s: %s", group->label, label));
    label_value(layout, x, end, end > root + 1, label);
}

static void draw_mark(struct layout *layout, double value, double x)
{
    const double y = scale_place(&layout->scale, value);
    canvas_diamond(&layout->canvas, x, y);
    text_puts(&layout->canvas.body, "<g font-weight='700'>");
    label_value(layout, x, y - LETTER_MIDDLE, false,
                arena_printf(layout->canvas.body.arena, "%g", value));
    text_puts(&layout->canvas.body, "</g>\n");
}

static double group_middle(const struct layout *layout, const struct bar_group *group)
{
    return layout->left +
           layout->group_width * ((double)(group - layout->chart->groups.items) + .5);
}

static void draw_groups(struct layout *layout)
{
    const size_t count = layout->chart->series.count;
    text_puts(&layout->canvas.body, "<g font-size='10'>\n");
    VECTOR_EACH(group, &layout->chart->groups) {
        const double middle = group_middle(layout, group), edge = middle - layout->group_width / 2;
        const double first = middle - layout->bar_width * (double)(count - 1) / 2;
        if (group->stands_apart)
            canvas_dashes(&layout->canvas, edge, layout->scale.from, edge, layout->scale.to);
        for (size_t i = 0; i < count; i++)
            draw_bar(layout, group, i, first + layout->bar_width * (double)i);
        for (size_t i = 0; group->marks && i < count; i++)
            if (!isnan(group->marks[i]))
                draw_mark(layout, group->marks[i], first + layout->bar_width * (double)i);
    }
    text_puts(&layout->canvas.body, "</g>\n");
}

static void label_groups(struct layout *layout)
{
    struct canvas *canvas = &layout->canvas;
    double widest = 0;
    VECTOR_EACH(group, &layout->chart->groups)
        widest =
            fmax(widest, label_width(shortened(canvas->body.arena, group->label, LONGEST_LABEL)));
    const bool slants = widest > layout->group_width;
    const double y = layout->scale.from + LINE_HEIGHT - LETTER_MIDDLE;
    VECTOR_EACH(group, &layout->chart->groups) {
        const char *label = shortened(canvas->body.arena, group->label, LONGEST_LABEL);
        if (slants)
            canvas_turned_label(canvas, group_middle(layout, group), y, "end", SLANT, label);
        else
            canvas_label(canvas, group_middle(layout, group), y, "middle", label);
    }
    canvas->bottom = y + (slants ? widest * sin(SLANT * M_PI / 180) * BARS_SHARE : 0);
    if (layout->chart->group_title) {
        canvas->bottom += LINE_HEIGHT;
        canvas_label(canvas, (layout->left + layout->right) / 2, canvas->bottom, "middle",
                     layout->chart->group_title);
    }
}

void chart_columns(struct text *out, const struct bar_chart *chart)
{
    const struct level *level = &chart->level;
    struct layout layout = {chart, canvas_start(out->arena, &chart->caption), .left = PLOT_LEFT};
    struct canvas *canvas = &layout.canvas;
    canvas_legend(canvas, chart->series_title, &chart->series, chart->mark_name);
    layout.scale = choose_scale(chart, canvas->bottom + LETTER_MIDDLE);
    layout.right = CANVAS_WIDTH - CANVAS_MARGIN - (level->label ? label_width(level->label) : 0);
    layout.group_width = (layout.right - layout.left) / (double)chart->groups.count;
    layout.bar_width =
        fmin(WIDEST_BAR, layout.group_width * BARS_SHARE / (double)chart->series.count);

    canvas_y_axis(canvas, &layout.scale, layout.left, layout.right,
                  layout.scale.is_logarithmic
                      ? arena_printf(out->arena, "%s, log scale", chart->axis)
                      : chart->axis);
    if (level->label) {
        const double y = scale_place(&layout.scale, level->value);
        canvas_dashes(canvas, layout.left, y, layout.right, y);
        canvas_label(canvas, layout.right + LETTER_MIDDLE, y + LETTER_MIDDLE, "start",
                     level->label);
    }
    draw_groups(&layout);
    label_groups(&layout);
    canvas_finish(canvas, out);
}
