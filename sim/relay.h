/* While the program runs, pim-sim passes signals on to it, and outlives them to report. */

#ifndef SIM_RELAY_H
#define SIM_RELAY_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

struct relay {
    int descriptor; /* readable when a signal has come, or the program has ended */
    sigset_t earlier_mask, passed_on;
};

/* Holds signals back. On failure, errno says why. */
bool relay_start(struct relay *relay);

/* Takes one signal, if there is any. */
void relay_pass_on(struct relay *relay, pid_t program);

/* The program has ended, so an interrupt is for pim-sim again. */
void relay_end(const struct relay *relay);

/* After the reports, a closed pipe ends pim-sim as it does any tool. */
void admit_closed_pipe(void);

#endif
