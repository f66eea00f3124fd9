/* The points of a sweep: every combination of its keys' values, with the last key
   changing fastest. */

#ifndef DRIVER_SWEEP_GRID_H
#define DRIVER_SWEEP_GRID_H

#include "driver/request.h"

enum axis_kind { AXIS_OPTION, AXIS_PARAMETER, AXIS_ARGUMENT, AXIS_MACRO, AXIS_COMPILER };

struct axis {
    const char *key;
    string_list values;
    enum axis_kind kind;
    const struct cli_option *option; /* of an AXIS_OPTION */
    size_t position;                 /* of an AXIS_ARGUMENT, from 1 */
    size_t stride;                   /* how many points in a row have one value */
};

struct grid {
    struct request *request;
    VECTOR(struct axis) axes;
    size_t point_count;
};

bool grid_read(struct request *request, struct grid *grid);

/* Refuses a value that pim-opt takes at no point. One that is only wrong beside some
   others, as a size may be for a small machine, makes just those points fail. */
bool grid_check(const struct grid *grid);

/* Points are numbered from 0, and jobs from 1. */
const char *grid_value(const struct axis *axis, size_t point);
struct setup grid_setup(const struct grid *grid, size_t point);

/* As "job 3 (vaults=8 unroll=2)". */
const char *grid_describe(const struct grid *grid, size_t point);

#endif
