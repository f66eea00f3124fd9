/* What all charts share: the SVG element, labels, legends and axes. */

#ifndef PAGE_CANVAS_H
#define PAGE_CANVAS_H

#include "page/chart.h"
#include "page/scale.h"

/* In pixels. */
#define CANVAS_WIDTH 900.0
#define CANVAS_MARGIN 14.0
#define LINE_HEIGHT 18.0
#define LETTER_WIDTH 7.0  /* a generous mean, since the reader's font is not known */
#define LETTER_MIDDLE 4.0 /* above the baseline */

/* A chart is drawn from the top down, and wrapped once its height is known. */
struct canvas {
    struct text body;
    const struct caption *caption;
    double bottom; /* of what has been drawn */
};

struct canvas canvas_start(struct arena *arena, const struct caption *caption);
void canvas_finish(struct canvas *canvas, struct text *out);

double label_width(const char *label);

/* ANCHOR is "start", "middle" or "end". */
void canvas_label(struct canvas *canvas, double x, double y, const char *anchor, const char *label);

/* Turned by DEGREES, anticlockwise, about its anchor. */
void canvas_turned_label(struct canvas *canvas, double x, double y, const char *anchor,
                         double degrees, const char *label);

/* TIP shows when the pointer rests on it. */
void canvas_box(struct canvas *canvas, double x, double y, double width, double height,
                const char *colour, const char *tip);
void canvas_diamond(struct canvas *canvas, double x, double y);
void canvas_dashes(struct canvas *canvas, double x1, double y1, double x2, double y2);

/* TITLE and MARK, which is what a diamond means, may be NULL. */
void canvas_legend(struct canvas *canvas, const char *title, const series_list *series,
                   const char *mark);

/* Each draws grid lines across the plot, the ticks' values and TITLE. The first leaves the
   canvas's bottom under them. */
void canvas_x_axis(struct canvas *canvas, const struct scale *scale, double top, double bottom,
                   const char *title);
void canvas_y_axis(struct canvas *canvas, const struct scale *scale, double left, double right,
                   const char *title);

#endif
