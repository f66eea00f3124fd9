/* SPDX-License-Identifier: MIT */
/* The simulator's part in the program's signals. */

#ifndef SIM_RUNTIME_SIGNALS_H
#define SIM_RUNTIME_SIGNALS_H

#include <stddef.h>

void pimsim_start_signals(void);

/* A function of the C library, and the simulator's stand-in for it. */
struct stand_in {
    const char *name;
    void (*function)(void);
};

/* Points every loaded image's references to these names at the stand-ins. */
void pimsim_rebind(const struct stand_in *stand_ins, size_t count);

#endif
