/* C = A B, where B is n by n and A and C have fewer rows, in the textbook's order,
   which walks down the columns of B. */

#include "harness.h"

KERNEL void product_ijk(size_t rows, size_t n, double *c, const double *a, const double *b)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < n; j++) {
            double sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

int main(int argc, char **argv)
{
    const size_t rows = size_argument(argc, argv, 1), n = size_argument(argc, argv, 2);
    double *c = zeros(rows * n, sizeof *c);
    const double *a = random_doubles(rows * n), *b = random_doubles(n * n);
    product_ijk(rows, n, c, a, b);
    print_checksum(c, rows * n, sizeof *c);
}
