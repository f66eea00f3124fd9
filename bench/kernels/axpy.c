/* y = alpha x + y. */

#include "harness.h"

KERNEL void axpy(size_t n, double *y, double alpha, const double *x)
{
    for (size_t i = 0; i < n; i++)
        y[i] += alpha * x[i];
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1);
    double *y = random_doubles(n);
    const double *x = random_doubles(n);
    axpy(n, y, x[0], x);
    print_checksum(y, n, sizeof *y);
}
