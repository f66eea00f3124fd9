/* B is the transpose of A. */

#include "harness.h"

KERNEL void transpose(size_t n, double *b, const double *a)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            b[i * n + j] = a[j * n + i];
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1);
    double *b = zeros(n * n, sizeof *b);
    transpose(n, b, random_doubles(n * n));
    print_checksum(b, n * n, sizeof *b);
}
