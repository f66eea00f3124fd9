/* The results of trials, kept on disk under their keys. Any number of processes, on
   any number of computers, may share a store. */

#ifndef DRIVER_SWEEP_STORE_H
#define DRIVER_SWEEP_STORE_H

#include "driver/comparison.h"

struct record {
    struct run run;   /* it has no report if the trial failed */
    const char *said; /* by the tools */
    /* The files that the program's arguments name and that it left alone, each followed
       by the digest that it had. */
    string_list data;
};

bool store_create(struct arena *arena, const char *store, struct diagnostics *diag);

/* Waits for any other process that works on KEY. The lock lasts until this one ends. */
bool store_lock(struct arena *arena, const char *store, const char *key, struct diagnostics *diag);

/* False if there is no whole record, or if its data have changed. The caller releases
   the run's report. */
bool store_load(struct arena *arena, const char *store, const char *key, struct record *record);

/* KEY must be locked. */
bool store_save(struct arena *arena, const char *store, const char *key,
                const struct record *record, struct diagnostics *diag);

#endif
