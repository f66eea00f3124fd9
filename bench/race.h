/* Times several ways to do one job, side by side in one process. */

#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include <stdbool.h>
#include <stddef.h>

struct runner {
    const char *name;
    void (*run)(void);
    double target; /* the most that its time should be, over the first runner's; 0 for none */
};

struct race {
    const struct runner *runners; /* the first is the baseline */
    size_t runner_count;
    void (*reset)(void); /* spoils the result, so that each runner must earn it */
    bool (*is_right)(void);
};

/* Prints each runner's best CPU time and ratio. False if a result was wrong. */
bool run_race(const struct race *race);

#endif
