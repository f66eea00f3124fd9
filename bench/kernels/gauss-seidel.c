/* One Gauss-Seidel sweep for Laplace's equation. It works in place, so each point
   needs the one just computed. */

#include "harness.h"

KERNEL void gauss_seidel(size_t n, double *u)
{
    for (size_t i = 1; i + 1 < n; i++)
        for (size_t j = 1; j + 1 < n; j++)
            u[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] +
                                   u[i * n + j + 1]);
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1);
    double *u = random_doubles(n * n);
    gauss_seidel(n, u);
    print_checksum(u, n * n, sizeof *u);
}
