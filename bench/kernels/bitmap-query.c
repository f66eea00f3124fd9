/* WHERE (a OR b) AND NOT c, on bitmap indexes with one bit for each row. */

#include "harness.h"

KERNEL void bitmap_query(size_t words, uint64_t *result, const uint64_t *a, const uint64_t *b,
                         const uint64_t *c)
{
    for (size_t i = 0; i < words; i++)
        result[i] = (a[i] | b[i]) & ~c[i];
}

int main(int argc, char **argv)
{
    const size_t words = size_argument(argc, argv, 1);
    uint64_t *result = zeros(words, sizeof *result);
    const uint64_t *a = random_words(words), *b = random_words(words), *c = random_words(words);
    bitmap_query(words, result, a, b, c);
    print_checksum(result, words, sizeof *result);
}
