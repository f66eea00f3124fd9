/* The roofline of Williams, Waterman and Patterson: on logarithmic axes, a rate of
   operations is bounded by a slope, which is the memory's, and by a flat roof. */

#include "config.h"

#include "page/canvas.h"
#include "page/markup.h"
#include "page/values.h"

#include <math.h>

#define PLOT_HEIGHT 330.0
#define PLOT_LEFT 80.0
#define PLOT_RIGHT (CANVAS_WIDTH - 2 * CANVAS_MARGIN)
#define CLEARANCE 1.5    /* between anything and the plot's edge, as a ratio */
#define SLOPE_SHOWN 50.0 /* likewise, left of a ridge */
#define ROOF_SHOWN 8.0   /* and right of it */
#define GAP 7.0

struct axes {
    struct scale x, y;
};

static struct axes choose_axes(const struct roofline_chart *chart, double top)
{
    double left = INFINITY, right = 0, low = INFINITY, high = 0;
    VECTOR_EACH(roof, &chart->roofs) {
        left = fmin(left, roof->rate / roof->bandwidth / SLOPE_SHOWN);
        right = fmax(right, roof->rate / roof->bandwidth * ROOF_SHOWN);
        low = fmin(low, roof->rate / SLOPE_SHOWN);
        high = fmax(high, roof->rate * CLEARANCE);
    }
    VECTOR_EACH(point, &chart->points) {
        left = fmin(left, point->rate / point->bandwidth / CLEARANCE);
        right = fmax(right, point->rate / point->bandwidth * CLEARANCE);
        low = fmin(low, point->rate / CLEARANCE);
        high = fmax(high, point->rate * CLEARANCE);
    }
    return (struct axes){logarithmic_scale(left, right, PLOT_LEFT, PLOT_RIGHT),
                         logarithmic_scale(low, high, top + PLOT_HEIGHT, top)};
}

static void draw_roof(struct canvas *canvas, const struct axes *axes, const struct roof *roof,
                      bool is_highest)
{
    struct arena *arena = canvas->body.arena;
    const double start = fmax(scale_least(&axes->x), scale_least(&axes->y) / roof->bandwidth);
    const double x0 = scale_place(&axes->x, start);
    const double y0 = scale_place(&axes->y, start * roof->bandwidth);
    const double x1 = scale_place(&axes->x, roof->rate / roof->bandwidth);
    const double y1 = scale_place(&axes->y, roof->rate);
    markup(&canvas->body,
           "<path d='M%.1f %.1fL%.1f %.1fH%g' fill='none' stroke='currentColor' "
           "stroke-width='%s' stroke-dasharray='%s'/>\n",
           x0, y0, x1, y1, PLOT_RIGHT, is_highest ? "2" : "1", is_highest ? "none" : "5 4");
    canvas_turned_label(canvas, x1 - GAP, y1 - GAP, "end", atan2(y0 - y1, x1 - x0) * 180 / M_PI,
                        arena_printf(arena, "%s: %.5g GB/s", roof->memory, roof->bandwidth));
    canvas_label(canvas, PLOT_RIGHT - GAP, y1 - GAP, "end",
                 arena_printf(arena, "%s: %.5g Gop/s", roof->units, roof->rate));
}

/* The figures stand in the legend, since points may be too near for labels. */
static struct series describe(struct arena *arena, const struct roofline_point *point,
                              const struct roof *roof)
{
    const double intensity = point->rate / point->bandwidth;
    const double bound = fmin(roof->rate, intensity * roof->bandwidth);
    return (struct series){arena_printf(arena, "%s: %s Gop/s at %s op/B, %s of the roof",
                                        point->series.name, ratio_text(arena, point->rate),
                                        ratio_text(arena, intensity),
                                        percent_text(arena, point->rate, bound)),
                           point->series.colour};
}

void chart_roofline(struct text *out, const struct roofline_chart *chart)
{
    struct canvas canvas = canvas_start(out->arena, &chart->caption);
    series_list legend = {0};
    VECTOR_EACH(point, &chart->points)
        VECTOR_PUSH(out->arena, &legend, describe(out->arena, point, chart->roofs.items));
    canvas_legend(&canvas, NULL, &legend, NULL);

    const struct axes axes = choose_axes(chart, canvas.bottom + GAP);
    canvas_y_axis(&canvas, &axes.y, PLOT_LEFT, PLOT_RIGHT, "rate (Gop/s), log scale");
    canvas_x_axis(&canvas, &axes.x, axes.y.to, axes.y.from,
                  "intensity (operations for each byte on the vaults' buses), log scale");
    VECTOR_EACH(roof, &chart->roofs)
        draw_roof(&canvas, &axes, roof, roof == chart->roofs.items);
    VECTOR_EACH(point, &chart->points)
        markup(&canvas.body,
               "<circle cx='%.1f' cy='%.1f' r='6' fill='%s'><title>%s</title></circle>\n",
               scale_place(&axes.x, point->rate / point->bandwidth),
               scale_place(&axes.y, point->rate), point->series.colour, point->series.name);
    canvas_finish(&canvas, out);
}
