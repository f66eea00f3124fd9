/* The least-squares line through n points.
   Reassociated: the data are whole numbers, so every order gives the exact sums. */

#include "harness.h"

struct line {
    double slope, intercept;
};

KERNEL struct line regression(size_t n, const double *x, const double *y)
{
    double sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (size_t i = 0; i < n; i++) {
        sum_x += x[i];
        sum_y += y[i];
        sum_xx += x[i] * x[i];
        sum_xy += x[i] * y[i];
    }
    const double count = (double)n;
    const double slope = (count * sum_xy - sum_x * sum_y) / (count * sum_xx - sum_x * sum_x);
    return (struct line){slope, (sum_y - slope * sum_x) / count};
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1);
    const double *x = random_whole_doubles(n, 30), *y = random_whole_doubles(n, 30);
    const struct line line = regression(n, x, y);
    print_checksum(&line, 1, sizeof line);
}
