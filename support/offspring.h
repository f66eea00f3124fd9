/* Stopping a child together with all that it has started. */

#ifndef SUPPORT_OFFSPRING_H
#define SUPPORT_OFFSPRING_H

#include <sys/types.h>

/* Sends each the signal, and SIGKILL if that does not do. Returns when they are gone.
   Safe in a signal handler. */
void offspring_stop(pid_t child, int signal_number);

#endif
