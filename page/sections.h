/* The parts that pages are made of. Each writes nothing if it has nothing to show. */

#ifndef PAGE_SECTIONS_H
#define PAGE_SECTIONS_H

#include "page/chart.h"

#include <jansson.h>

/* Anything of a report that has a time and its causes: the run, or a function. */
struct spender {
    const char *label;
    const json_t *figures;
    bool stands_apart;
};

typedef VECTOR(struct spender) spender_list;

/* summary.c: what ran on what, warnings, and the chief figures. */
void summarize_run(struct text *page, const json_t *report);
void summarize_comparison(struct text *page, const json_t *comparison);
const char *baseline_name(const json_t *comparison);

/* sections.c */
void draw_time(struct text *page, const char *title, const spender_list *spenders);
void draw_lane_time(struct text *page, const spender_list *lanes);
void draw_energy(struct text *page, const spender_list *runs);
void section_vaults(struct text *page, const json_t *report);
void section_roofline(struct text *page, const json_t *report, const json_t *baseline);
const char *cause_colour(const json_t *report, const char *key);

/* lanes.c */
void section_lanes(struct text *page, const json_t *report);

/* listing.c. WHOSE follows the heading. */
void section_functions(struct text *page, const json_t *report, const char *whose);
void section_loops(struct text *page, const json_t *report, const char *whose);

/* page.c: all that is shown of a comparison. */
void show_comparison(struct text *page, const json_t *comparison);

#endif
