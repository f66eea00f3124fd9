/* C = C + A B, where B is n by n and A and C have fewer rows, in the order that
   walks along the rows of B. */

#include "harness.h"

KERNEL void product_ikj(size_t rows, size_t n, double *c, const double *a, const double *b)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t k = 0; k < n; k++)
            for (size_t j = 0; j < n; j++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main(int argc, char **argv)
{
    const size_t rows = size_argument(argc, argv, 1), n = size_argument(argc, argv, 2);
    double *c = random_doubles(rows * n);
    const double *a = random_doubles(rows * n), *b = random_doubles(n * n);
    product_ikj(rows, n, c, a, b);
    print_checksum(c, rows * n, sizeof *c);
}
