/* Running many trials at once, into the store. Trials with one key are one trial,
   which is how points come to share a baseline. */

#ifndef DRIVER_SWEEP_BATCH_H
#define DRIVER_SWEEP_BATCH_H

#include "driver/sweep/inputs.h"
#include "driver/sweep/store.h"

struct task {
    struct trial trial;
    struct keys keys;
};

struct batch {
    struct inputs *inputs;
    VECTOR(struct task) tasks;
    struct map keys;
};

struct batch batch_start(struct inputs *inputs);

/* Returns the trial's key; NULL on failure. */
const char *batch_add(struct batch *batch, const struct setup *setup, bool offloads);

/* Runs those that have not succeeded before. A trial that fails is stored as such, so
   this is false only if the batch itself cannot go on. TITLE heads the progress. */
bool batch_run(struct batch *batch, const char *title);

/* worker.c: does one task in a child process, and ends that. */
_Noreturn void work(const struct inputs *inputs, const struct task *task);

#endif
