/* The runners take turns, so a busy spell on the machine slows them all alike,
   and each keeps its best time, since noise only ever adds. */

#include "race.h"

#include <assert.h>
#include <stdio.h>
#include <time.h>

enum { ROUNDS = 60, MAX_RUNNERS = 16 };

static double cpu_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void report(const struct runner *runner, double time, double baseline)
{
    double ratio = time / baseline;
    printf("  %-28s %8.3f ms  %6.2f x", runner->name, time, ratio);
    if (runner->target > 0)
        printf("   target %g: %s", runner->target, ratio <= runner->target ? "met" : "MISSED");
    putchar('\n');
}

bool run_race(const struct race *race)
{
    double best[MAX_RUNNERS];
    assert(race->runner_count <= MAX_RUNNERS);

    for (size_t i = 0; i < race->runner_count; i++) {
        race->reset();
        race->runners[i].run();
        if (!race->is_right()) {
            printf("  %s: wrong result\n", race->runners[i].name);
            return false;
        }
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < race->runner_count; i++) {
            double start = cpu_milliseconds();
            race->runners[i].run();
            double time = cpu_milliseconds() - start;
            if (round == 0 || time < best[i])
                best[i] = time;
        }
    }
    for (size_t i = 0; i < race->runner_count; i++)
        report(&race->runners[i], best[i], best[0]);
    return true;
}
