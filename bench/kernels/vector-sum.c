/* The paper's vector sum: a = b + c, over 32-bit integers. */

#include "harness.h"

KERNEL void vector_sum(size_t n, int32_t *a, const int32_t *b, const int32_t *c)
{
    for (size_t i = 0; i < n; i++)
        a[i] = b[i] + c[i];
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1);
    int32_t *a = zeros(n, sizeof *a);
    const int32_t *b = random_integers(n, 1000000), *c = random_integers(n, 1000000);
    vector_sum(n, a, b, c);
    print_checksum(a, n, sizeof *a);
}
