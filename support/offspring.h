/* Stopping a child together with all that it has started. */

#ifndef SUPPORT_OFFSPRING_H
#define SUPPORT_OFFSPRING_H

#include <sys/types.h>

/* Sends each SIGTERM, and SIGKILL if that does not do. Returns when they are gone.
   WHEN_SLOW, unless NULL, is called halfway to SIGKILL. Safe in a signal handler. */
void offspring_stop(pid_t child, void (*when_slow)(void));

#endif
