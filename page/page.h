/* Reports as pages (doc/reports.md). A page is one HTML file that needs no script, no
   other file and no network, and it is made from the reports' JSON alone.

   A part that a report has no figures for is left out, so these cannot fail. Any
   string may hold any bytes: it is shown as text. */

#ifndef PAGE_PAGE_H
#define PAGE_PAGE_H

#include "support/text.h"

#include <jansson.h>

/* REPORT is pim-sim's, and COMPARISON pim-compare's. */
const char *page_of_run(struct arena *arena, const char *title, const json_t *report);
const char *page_of_comparison(struct arena *arena, const char *title, const json_t *comparison);

struct page_point {
    const char *const *values; /* one for each of the sweep's keys */
    const json_t *comparison;  /* NULL if its job failed */
};

const char *page_of_sweep(struct arena *arena, const char *title, const string_list *keys,
                          const struct page_point *points, size_t count);

#endif
