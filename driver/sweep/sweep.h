/* A sweep: one comparison for each point of a grid. */

#ifndef DRIVER_SWEEP_SWEEP_H
#define DRIVER_SWEEP_SWEEP_H

#include "driver/sweep/grid.h"
#include "driver/trial.h"

enum point_status { POINT_IDENTICAL, POINT_DIFFERENT, POINT_FAILED, POINT_MISSING };

struct point {
    size_t number;
    const char *baseline_key, *offloaded_key;
    enum point_status status;
    const char *message; /* why it is not identical */
    json_t *comparison;  /* NULL unless both programs ran */
};

typedef VECTOR(struct point) point_list;

/* Returns the exit status. */
int sweep(struct request *request);

/* jobs.c */
bool print_jobs(const struct grid *grid);

/* results.c: the table, and the files that were asked for. */
void write_results(const struct grid *grid, const point_list *points);

#endif
