/* Runs curve.s. Only the points are arguments: the kernel finds the polynomial by name, as the
   host finds the kernel's counter. */

#include "common.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

extern const struct pim_kernel curve;
extern int64_t points_done;

/* The start of the series for e to the x. */
const double coefficients[] = {1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1};
const int64_t terms = sizeof coefficients / sizeof *coefficients;

static double horner_on_host(double x)
{
    double y = coefficients[0];
    for (int64_t i = 1; i < terms; i++)
        y = fma(y, x, coefficients[i]);
    return y;
}

int main(int argc, char **argv)
{
    struct options options = {.sizes = {10000}};
    read_options(argc, argv, "curve [--lanes=N] [POINTS]", 1, &options);
    const size_t n = options.sizes[0];
    double *x = new_array(n, 1, NULL), *y = new_array(n, 2, NULL);

    const struct team all = {.lanes = pim_lane_range(0, options.lanes)};
    const union pim_argument arguments[] = {pim_integer((int64_t)n), pim_pointer(x),
                                            pim_pointer(y)};
    finish(start(&curve, &all, arguments, 3));
    printf("the lanes counted %" PRId64 " points\n", points_done);

    for (size_t i = 0; i < n; i++)
        x[i] = horner_on_host(x[i]);
    const size_t same = count_same(x, y, n);
    free_array(x, NULL);
    free_array(y, NULL);
    return verdict("curve", &options, same, n);
}
