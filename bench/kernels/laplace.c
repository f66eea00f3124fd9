/* Jacobi's method for Laplace's equation: each inner point of a square becomes the
   mean of its four neighbours' old values. */

#include "harness.h"

KERNEL void laplace(size_t n, double *next, const double *u)
{
    for (size_t i = 1; i + 1 < n; i++)
        for (size_t j = 1; j + 1 < n; j++)
            next[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] +
                                      u[i * n + j + 1]);
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1), sweeps = size_argument(argc, argv, 2);
    double *grid[] = {random_doubles(n * n), random_doubles(n * n)};
    for (size_t s = 0; s < sweeps; s++)
        laplace(n, grid[(s + 1) % 2], grid[s % 2]);
    print_checksum(grid[sweeps % 2], n * n, sizeof(double));
}
