/* The first rounds of Floyd and Warshall's shortest paths between all pairs:
   round k lets paths go through vertex k. */

#include "harness.h"

KERNEL void shortest_paths(size_t n, size_t rounds, int32_t *distance)
{
    for (size_t k = 0; k < rounds && k < n; k++)
        for (size_t from = 0; from < n; from++) {
            const int32_t first_leg = distance[from * n + k];
            for (size_t to = 0; to < n; to++) {
                const int32_t detour = first_leg + distance[k * n + to];
                if (detour < distance[from * n + to])
                    distance[from * n + to] = detour;
            }
        }
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1), rounds = size_argument(argc, argv, 2);
    int32_t *distance = random_integers(n * n, 1000);
    shortest_paths(n, rounds, distance);
    print_checksum(distance, n * n, sizeof *distance);
}
