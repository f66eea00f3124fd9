/* An output that may be too long to hold in memory, so it is written as it comes. */

#ifndef SIM_OUTPUT_H
#define SIM_OUTPUT_H

#include "support/file.h"

#include <stdio.h>

struct output {
    const char *path; /* NULL if it was not asked for; "-" is standard output */
    FILE *stream;     /* while it is open */
    struct unfinished unfinished;
};

/* These do nothing to an output without a path. */
bool output_open(struct output *output, struct diagnostics *diag);
void output_close(struct output *output, struct diagnostics *diag);

/* Closes it, and removes its file if this run opened that. */
void output_abandon(struct output *output);

#endif
