/* A chart has no style sheet, so that it survives being copied into slides. Its ink is the
   colour of the text round it, and its other colours show on both white and black. */

#include "config.h"

#include "page/canvas.h"

#include "page/markup.h"

#define SWATCH 11.0
#define GAP 6.0
#define CAPITAL_EXTRA 0.3

enum { LONGEST_LEGEND = 60 };

const char *chart_colour(size_t number)
{
    /* After Okabe and Ito's, which colour-blind readers can tell apart. */
    static const char *const colours[CHART_COLOURS] = {"#2b7bc4", "#e69f00", "#009e73", "#cc79a7",
                                                       "#56b4e9", "#d55e00", "#8465c9", "#a9a520"};
    return colours[number % CHART_COLOURS];
}

struct canvas canvas_start(struct arena *arena, const struct caption *caption)
{
    struct canvas canvas = {{.arena = arena}, caption, CANVAS_MARGIN + LINE_HEIGHT};
    markup(&canvas.body, "<text x='%g' y='%g' font-size='15' font-weight='600'>%s</text>\n",
           CANVAS_MARGIN, canvas.bottom - LETTER_MIDDLE, caption->title);
    VECTOR_EACH(note, &caption->notes) {
        markup(&canvas.body, "<text x='%g' y='%g' opacity='.75'>%s</text>\n", CANVAS_MARGIN,
               canvas.bottom + LINE_HEIGHT - LETTER_MIDDLE, *note);
        canvas.bottom += LINE_HEIGHT;
    }
    canvas.bottom += GAP;
    return canvas;
}

void canvas_finish(struct canvas *canvas, struct text *out)
{
    const double height = canvas->bottom + CANVAS_MARGIN;
    markup(out,
           "<svg xmlns='http://www.w3.org/2000/svg' width='%g' height='%.0f' "
           "viewBox='0 0 %g %.0f' role='img' aria-label='%s' font-size='12' "
           "font-family='Helvetica, Arial, sans-serif' fill='currentColor'",
           CANVAS_WIDTH, height, CANVAS_WIDTH, height, canvas->caption->title);
    text_puts(out,
              canvas->caption->stands_alone
                  ? " color='#1f2328'>\n<rect width='100%' height='100%' rx='6' fill='#fff'/>\n"
                  : ">\n");
    text_puts(out, text_string(&canvas->body));
    text_puts(out, "</svg>\n");
}

double label_width(const char *label)
{
    double letters = (double)shown_length(label);
    for (; *label; label++)
        letters += *label >= 'A' && *label <= 'Z' ? CAPITAL_EXTRA : 0;
    return LETTER_WIDTH * letters;
}

void canvas_label(struct canvas *canvas, double x, double y, const char *anchor, const char *label)
{
    markup(&canvas->body, "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y, anchor,
           label);
}

void canvas_turned_label(struct canvas *canvas, double x, double y, const char *anchor,
                         double degrees, const char *label)
{
    markup(&canvas->body,
           "<text transform='translate(%.1f %.1f)rotate(%.1f)' text-anchor='%s'>%s</text>\n", x, y,
           -degrees, anchor, label);
}

void canvas_box(struct canvas *canvas, double x, double y, double width, double height,
                const char *colour, const char *tip)
{
    markup(
        &canvas->body,
        "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'><title>%s</title></rect>\n",
        x, y, width, height, colour, tip);
}

void canvas_diamond(struct canvas *canvas, double x, double y)
{
    markup(&canvas->body, "<path d='M%.1f %.1fm0-5l5 5-5 5-5-5z'/>\n", x, y);
}

void canvas_dashes(struct canvas *canvas, double x1, double y1, double x2, double y2)
{
    markup(&canvas->body,
           "<path d='M%.1f %.1fL%.1f %.1f' stroke='currentColor' stroke-dasharray='5 4' "
           "opacity='.7'/>\n",
           x1, y1, x2, y2);
}

/* Writes LABEL after ROOM for a symbol, on a new line if need be, and returns where that is. */
static double add_entry(struct canvas *canvas, double *x, double room, const char *label)
{
    label = shortened(canvas->body.arena, label, LONGEST_LEGEND);
    if (*x + room + label_width(label) > CANVAS_WIDTH) {
        *x = CANVAS_MARGIN;
        canvas->bottom += LINE_HEIGHT;
    }
    const double start = *x;
    canvas_label(canvas, start + room, canvas->bottom + SWATCH - 1, "start", label);
    *x += room + label_width(label) + 2 * GAP;
    return start;
}

void canvas_legend(struct canvas *canvas, const char *title, const series_list *series,
                   const char *mark)
{
    double x = CANVAS_MARGIN;
    if (title)
        add_entry(canvas, &x, 0, title);
    VECTOR_EACH(each, series) {
        if (!each->name)
            continue;
        const double left = add_entry(canvas, &x, SWATCH + GAP, each->name);
        canvas_box(canvas, left, canvas->bottom, SWATCH, SWATCH, each->colour, each->name);
    }
    if (mark) {
        const double left = add_entry(canvas, &x, SWATCH + GAP, mark);
        canvas_diamond(canvas, left + SWATCH / 2, canvas->bottom + SWATCH / 2);
    }
    if (x > CANVAS_MARGIN)
        canvas->bottom += LINE_HEIGHT + GAP;
}

static void grid_line(struct canvas *canvas, double x1, double y1, double x2, double y2)
{
    markup(&canvas->body, "<path d='M%.1f %.1fL%.1f %.1f' stroke='currentColor' opacity='.15'/>\n",
           x1, y1, x2, y2);
}

void canvas_x_axis(struct canvas *canvas, const struct scale *scale, double top, double bottom,
                   const char *title)
{
    for (size_t i = 0; i < scale->tick_count; i++) {
        const double x = scale_place(scale, scale->ticks[i]);
        grid_line(canvas, x, top, x, bottom);
        canvas_label(canvas, x, bottom + LINE_HEIGHT - 1, "middle",
                     arena_printf(canvas->body.arena, "%g", scale->ticks[i]));
    }
    canvas->bottom = bottom + 2 * LINE_HEIGHT;
    canvas_label(canvas, (scale->from + scale->to) / 2, canvas->bottom - 2, "middle", title);
}

void canvas_y_axis(struct canvas *canvas, const struct scale *scale, double left, double right,
                   const char *title)
{
    for (size_t i = 0; i < scale->tick_count; i++) {
        const double y = scale_place(scale, scale->ticks[i]);
        grid_line(canvas, left, y, right, y);
        canvas_label(canvas, left - GAP, y + LETTER_MIDDLE, "end",
                     arena_printf(canvas->body.arena, "%g", scale->ticks[i]));
    }
    canvas_turned_label(canvas, CANVAS_MARGIN + SWATCH, (scale->from + scale->to) / 2, "middle", 90,
                        title);
}
