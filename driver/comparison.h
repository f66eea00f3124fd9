/* Two runs of one program, and how they compare. */

#ifndef DRIVER_COMPARISON_H
#define DRIVER_COMPARISON_H

#include "support/file.h"

#include <jansson.h>

struct run {
    struct file output, errors;
    int status;
    json_t *report; /* pim-sim's */
};

struct comparison {
    struct run baseline, offloaded;
    const char *region; /* NULL for the whole program */
};

/* A number of the run's report, from the object PART if that is not NULL; 0 if it has none. */
double run_figure(const struct run *run, const char *part, const char *key);

/* The signal that ended the program, or 0. Its status alone cannot tell. */
int run_signal(const struct run *run);

/* Says what would make the figures mislead. */
void comparison_warn(const struct comparison *comparison, struct diagnostics *diag);

/* Where the two runs first disagree; NULL if they do not. */
const char *comparison_difference(struct arena *arena, const struct comparison *comparison);

void comparison_print(const struct comparison *comparison, struct text *text);

/* The caller releases it. */
json_t *comparison_json(struct arena *arena, const struct comparison *comparison);

#endif
