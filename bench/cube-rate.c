/* How many requests does the cube's model time in a second? */

#include "sim/model/feed.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { REQUESTS = 1 << 22, BYTES = 256, ROUNDS = 5, TARGET_MILLIONS = 20 };

static const struct pattern {
    const char *name;
    uint32_t arrays; /* taken in turn, and sharing banks; 0 for random addresses */
    bool writes;     /* every third request */
} patterns[] = {
    {"consecutive reads", 1, false},
    {"two reads and a write", 3, true},
    {"random reads", 0, false},
    {"random reads and writes", 0, true},
};

static double seconds_for(const struct pattern *pattern, const struct pim_machine *machine,
                          uint64_t *modelled_ps)
{
    static struct cube cube;
    static struct feed feed = {.cube = &cube};
    memset(&cube, 0, sizeof cube);
    pimsim_cube_init(&cube, machine);
    feed.now = 0;

    const clock_t start = clock();
    uint64_t random = 1;
    for (uint64_t i = 0; i < REQUESTS; i++) {
        random = random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        const uint64_t block = pattern->arrays == 0   ? random >> 39
                               : pattern->arrays == 1 ? i
                                                      : (i % 3 << 22) + i / 3;
        pimsim_feed(&feed, block * BYTES, BYTES, pattern->writes && i % 3 == 2, 0);
    }
    *modelled_ps = pimsim_cube_drain(&cube);
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

int main(void)
{
    struct pim_machine machine;
    pim_machine_default(&machine);
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        double best = 0;
        uint64_t modelled_ps = 0;
        for (int round = 0; round < ROUNDS; round++) {
            const double rate = REQUESTS / seconds_for(&patterns[i], &machine, &modelled_ps) / 1e6;
            best = rate > best ? rate : best;
        }
        printf("  %-24s %6.1f million a second   target %d: %s   (modelled %.0f GB/s)\n",
               patterns[i].name, best, TARGET_MILLIONS, best >= TARGET_MILLIONS ? "met" : "MISSED",
               1e3 * REQUESTS * BYTES / (double)modelled_ps);
    }
    return 0;
}
