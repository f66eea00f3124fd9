/* The first pivots of Gaussian elimination, without row exchanges: each subtracts a
   multiple of its row from every row below, and leaves the multiplier in its column. */

#include "harness.h"

KERNEL void elimination(size_t n, size_t pivots, double *a)
{
    for (size_t k = 0; k < pivots && k < n; k++)
        for (size_t i = k + 1; i < n; i++) {
            const double factor = a[i * n + k] / a[k * n + k];
            a[i * n + k] = factor;
            for (size_t j = k + 1; j < n; j++)
                a[i * n + j] -= factor * a[k * n + j];
        }
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1), pivots = size_argument(argc, argv, 2);
    double *a = random_doubles(n * n);
    for (size_t i = 0; i < n; i++)
        a[i * n + i] += (double)n; /* a dominant diagonal needs no exchanges */
    elimination(n, pivots, a);
    print_checksum(a, n * n, sizeof *a);
}
