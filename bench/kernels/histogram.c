/* Counts how often each value occurs. */

#include "harness.h"

KERNEL void histogram(size_t n, int32_t *count, const int32_t *value)
{
    for (size_t i = 0; i < n; i++)
        count[value[i]]++;
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1), bins = size_argument(argc, argv, 2);
    int32_t *count = zeros(bins, sizeof *count);
    histogram(n, count, random_integers(n, bins));
    print_checksum(count, bins, sizeof *count);
}
