/* Charts, each appended to a text as one SVG element. They know nothing of reports. */

#ifndef PAGE_CHART_H
#define PAGE_CHART_H

#include "support/text.h"

#define CHART_GREY "#8b949e"

enum { CHART_COLOURS = 8 };

const char *chart_colour(size_t number);

struct caption {
    const char *title;
    string_list notes; /* lines under it */
    bool stands_alone; /* as a file, on a white ground of its own */
};

struct series {
    const char *name; /* NULL keeps it out of the legend */
    const char *colour;
};

typedef VECTOR(struct series) series_list;

struct bar_group {
    const char *label;
    const double *values; /* one for each series; NAN where there is none */
    const double *marks;  /* likewise, for figures from elsewhere; or NULL */
    const char *remark;   /* at the end of a stack */
    bool stands_apart;    /* from the group before it */
};

struct bar_chart {
    struct caption caption;
    const char *axis, *series_title, *group_title, *mark_name; /* all but the first may be NULL */
    series_list series;
    VECTOR(struct bar_group) groups;
    struct level {
        const char *label; /* NULL if it is not drawn */
        double value;
    } level; /* a line across the bars */
};

/* Ratios, upright and side by side. If they lie far apart, the axis is logarithmic and
   the bars start at 1. */
void chart_columns(struct text *out, const struct bar_chart *chart);

/* Amounts, end to end, in one row for each group. */
void chart_stacks(struct text *out, const struct bar_chart *chart);

struct heat_chart {
    struct caption caption;
    const char *cell_name;
    size_t count;
    const double *values;
    const char *const *labels; /* of the values */
    double full;               /* the value with the strongest colour */
    const char *full_label, *colour;
};

void chart_heat(struct text *out, const struct heat_chart *chart);

/* Bandwidths are in GB/s, and rates in 10^9 operations a second. */
struct roof {
    const char *memory, *units; /* what the slope and the flat part stand for */
    double bandwidth, rate;
};

struct roofline_point {
    struct series series;
    double bandwidth, rate;
};

struct roofline_chart {
    struct caption caption;
    VECTOR(struct roof) roofs; /* the highest first */
    VECTOR(struct roofline_point) points;
};

void chart_roofline(struct text *out, const struct roofline_chart *chart);

#endif
