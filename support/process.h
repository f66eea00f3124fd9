/* Child processes. Arguments go to the child as they are, never through a shell. */

#ifndef SUPPORT_PROCESS_H
#define SUPPORT_PROCESS_H

#include "support/diag.h"

struct process {
    string_list arguments;               /* the program, found on PATH, is first */
    const char *input, *output, *errors; /* files for its standard streams; NULL inherits */
    int status; /* afterwards: its exit status, or 128 plus the signal that ended it */
};

/* Runs the child to its end. False only if it could not be started. */
bool process_run(struct arena *arena, struct process *process, struct diagnostics *diag);

/* Passes a signal on to the child that is running, if any. Safe in a signal handler. */
void process_interrupt(int signal_number);

/* Appends the command in the environment variable VARIABLE, or else FALLBACK.
   It is split at blanks, as in CC="gcc -m64", unless it names a file whole. */
void process_add_command(struct arena *arena, string_list *arguments, const char *variable,
                         const char *fallback);

/* The directory of the running program, without a last slash; NULL if unknown. */
const char *process_own_directory(struct arena *arena);

#endif
