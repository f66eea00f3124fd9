/* SELECT row FROM t WHERE value < limit: lists the matching rows. The limit is also
   the percentage that match. */

#include "harness.h"

KERNEL size_t selection(size_t rows, int32_t *matches, const int32_t *value, int32_t limit)
{
    size_t found = 0;
    for (size_t i = 0; i < rows; i++)
        if (value[i] < limit)
            matches[found++] = (int32_t)i;
    return found;
}

int main(int argc, char **argv)
{
    const size_t rows = size_argument(argc, argv, 1), limit = size_argument(argc, argv, 2);
    int32_t *matches = zeros(rows, sizeof *matches);
    const size_t found = selection(rows, matches, random_integers(rows, 100), (int32_t)limit);
    print_checksum(matches, found, sizeof *matches);
}
