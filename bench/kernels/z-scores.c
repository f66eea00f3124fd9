/* Shifts and scales each column of a table to a mean of 0 and a variance of 1. */

#include "harness.h"

#include <math.h>

/* MEAN and DEVIATION start as zeros. */
KERNEL void z_scores(size_t rows, size_t columns, double *x, double *mean, double *deviation)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            mean[j] += x[i * columns + j];
    for (size_t j = 0; j < columns; j++)
        mean[j] /= (double)rows;

    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++) {
            const double distance = x[i * columns + j] - mean[j];
            deviation[j] += distance * distance;
        }
    for (size_t j = 0; j < columns; j++)
        deviation[j] = sqrt(deviation[j] / (double)rows);

    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            x[i * columns + j] = (x[i * columns + j] - mean[j]) / deviation[j];
}

int main(int argc, char **argv)
{
    const size_t rows = size_argument(argc, argv, 1), columns = size_argument(argc, argv, 2);
    double *x = random_doubles(rows * columns);
    double *mean = zeros(columns, sizeof *mean), *deviation = zeros(columns, sizeof *deviation);
    z_scores(rows, columns, x, mean, deviation);
    print_checksum(x, rows * columns, sizeof *x);
}
