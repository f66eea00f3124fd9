/* A grid of numbered cells. Heat is the opacity of one colour, so that a cold cell is the
   colour of the page, light or dark. */

#include "config.h"

#include "page/canvas.h"
#include "page/markup.h"

#include <math.h>

#define CELL_HEIGHT 42.0
#define CELL_GAP 3.0
#define STRONGEST 0.8 /* any more, and the labels could not be read */
#define KEY_STEP_WIDTH 16.0

enum { COLUMNS = 16, KEY_STEPS = 10 };

static void draw_key(struct canvas *canvas, const struct heat_chart *chart)
{
    const double left = CANVAS_MARGIN + 2 * LETTER_WIDTH, y = canvas->bottom + LETTER_MIDDLE;
    const double baseline = y + LINE_HEIGHT / 2 + 1;
    canvas_label(canvas, CANVAS_MARGIN, baseline, "start", "0");
    for (int step = 0; step <= KEY_STEPS; step++)
        markup(&canvas->body,
               "<rect x='%g' y='%g' width='%g' height='11' fill='%s' fill-opacity='%.2f'/>\n",
               left + KEY_STEP_WIDTH * step, y, KEY_STEP_WIDTH, chart->colour,
               STRONGEST * step / KEY_STEPS);
    canvas_label(canvas, left + KEY_STEP_WIDTH * (KEY_STEPS + 1) + LETTER_WIDTH, baseline, "start",
                 chart->full_label);
    canvas->bottom += LINE_HEIGHT;
}

void chart_heat(struct text *out, const struct heat_chart *chart)
{
    struct canvas canvas = canvas_start(out->arena, &chart->caption);
    const double top = canvas.bottom;
    const double pitch = (CANVAS_WIDTH - 2 * CANVAS_MARGIN + CELL_GAP) / COLUMNS;
    for (size_t i = 0; i < chart->count; i++) {
        const size_t row = i / COLUMNS;
        const double x = CANVAS_MARGIN + pitch * (double)(i % COLUMNS);
        const double y = top + (CELL_HEIGHT + CELL_GAP) * (double)row;
        const double heat = chart->full > 0 ? fmin(chart->values[i] / chart->full, 1) : 0;
        markup(&canvas.body,
               "<rect class='cell' x='%.1f' y='%.1f' width='%.1f' height='%g' rx='3' fill='%s' "
               "fill-opacity='%.2f' stroke='currentColor' stroke-opacity='.2'>"
               "<title>%s %zu: %s</title></rect>\n"
               "<text x='%.1f' y='%.1f' font-size='9' opacity='.75'>%zu</text>\n",
               x, y, pitch - CELL_GAP, CELL_HEIGHT, chart->colour, STRONGEST * heat,
               chart->cell_name, i, chart->labels[i], x + CELL_GAP, y + 11, i);
        canvas_label(&canvas, x + (pitch - CELL_GAP) / 2, y + CELL_HEIGHT - 12, "middle",
                     chart->labels[i]);
        canvas.bottom = y + CELL_HEIGHT + CELL_GAP;
    }
    draw_key(&canvas, chart);
    canvas_finish(&canvas, out);
}
