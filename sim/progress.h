/* A long run shows how far it has got, if standard error is a terminal. */

#ifndef SIM_PROGRESS_H
#define SIM_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

enum { PROGRESS_PERIOD_MS = 250 };

/* One that is all zeros shows nothing. */
struct progress {
    bool is_on;
    uint64_t due_ms, count;
    int column; /* where its text starts, or 0 if there is none */
};

void progress_start(struct progress *progress);
bool progress_is_due(struct progress *progress);

/* COUNT of THINGS have been simulated, which took TIME_PS; that is 0 if unknown. */
void progress_show(struct progress *progress, uint64_t count, const char *things, uint64_t time_ps);
void progress_erase(struct progress *progress);

#endif
