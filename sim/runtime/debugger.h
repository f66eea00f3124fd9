/* SPDX-License-Identifier: MIT */
/* What the simulator offers to the gdb script (debugger/): a map of its data, and one function in
   which the script stops the program for events that have no host instruction of their own. */

#ifndef SIM_RUNTIME_DEBUGGER_H
#define SIM_RUNTIME_DEBUGGER_H

#include <stdbool.h>
#include <stdint.h>

enum stop_reason {
    STOP_NONE,
    STOP_LAUNCH,  /* a job is ready, so breakpoints can be placed in its code */
    STOP_WORD,    /* a lane is about to run a word */
    STOP_HALT,    /* the lane that is being stepped has halted */
    STOP_FAILURE, /* a lane has failed; the text says why */
    STOP_FINDING  /* of --check; the text is the register */
};

enum { MAX_WORD_BREAKPOINTS = 255 };

struct debugger {
    bool watches_words; /* it gives lanes the slow way, for the script or for --check */

    /* The script writes these. */
    const struct job_lane *stepped_lane;
    const uint8_t *breakpoints[MAX_WORD_BREAKPOINTS + 1]; /* words in an image, and then NULL */

    const struct job_lane *lane; /* that a stop concerns, or NULL */
};

extern struct debugger pimsim_debugger;

void pimsim_start_debugger(void);
void pimsim_tell_debugger(enum stop_reason reason, const char *text);
void pimsim_tell_of_lane(enum stop_reason reason, const struct job_lane *lane, const char *text);

#endif
