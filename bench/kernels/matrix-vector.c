/* The paper's matrix-vector product, y = A x, as one dot product a row.
   Reassociated: the data are whole numbers, so every order gives the exact sum. */

#include "harness.h"

KERNEL void matrix_vector(size_t n, double *y, const double *a, const double *x)
{
    for (size_t i = 0; i < n; i++) {
        double sum = 0;
        for (size_t j = 0; j < n; j++)
            sum += a[i * n + j] * x[j];
        y[i] = sum;
    }
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1);
    double *y = zeros(n, sizeof *y);
    const double *a = random_whole_doubles(n * n, 1000), *x = random_whole_doubles(n, 1000);
    matrix_vector(n, y, a, x);
    print_checksum(y, n, sizeof *y);
}
