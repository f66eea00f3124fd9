/* Child processes. Arguments go to the child as they are, never through a shell. */

#ifndef SUPPORT_PROCESS_H
#define SUPPORT_PROCESS_H

#include "support/diag.h"

struct process {
    string_list arguments;               /* the program, found on PATH, is first */
    const char *input, *output, *errors; /* files for its standard streams; NULL inherits */
    int status; /* afterwards: its exit status, or 128 plus the signal that ended it */

    /* Zero is no bound. The system enforces these, and a lower ulimit still holds. */
    uint64_t max_data_bytes, max_file_bytes, max_processor_seconds;
    uint64_t timeout_seconds; /* by the clock; then it is stopped, with all that it started */
    bool timed_out;           /* afterwards */
};

/* Runs the child to its end. False if it could not be started, or if the disk had no
   room for all of OUTPUT or ERRORS, which few programs check. */
bool process_run(struct arena *arena, struct process *process, struct diagnostics *diag);

/* A status in words: "exit status 1", or "signal 11, Segmentation fault". */
const char *process_describe(struct arena *arena, int status);

/* offspring_stop for the running child, if there is one. */
void process_interrupt(void (*when_slow)(void));

/* Appends the command in the environment variable VARIABLE, or else FALLBACK.
   It is split at blanks, as in CC="gcc -m64", unless it names a file whole. */
void process_add_command(struct arena *arena, string_list *arguments, const char *variable,
                         const char *fallback);

/* The directory of the running program, without a last slash; NULL if unknown. */
const char *process_own_directory(struct arena *arena);

#endif
