/* Finding every file that a build reads. */

#ifndef DRIVER_SWEEP_SOURCES_H
#define DRIVER_SWEEP_SOURCES_H

#include "driver/request.h"
#include "driver/sweep/watch.h"

/* Adds to DIGEST the sources, headers, libraries and parts of the compiler that pim-cc
   would use, given these ARGUMENTS. Returns its complaint if it refuses them, or else NULL. */
const char *sources_add(struct request *request, struct watch *watch, const string_list *arguments,
                        struct digest *digest);

/* What pim-cc prints for the QUESTION; or, if it fails, NULL and its complaint in TROUBLE. */
const char *ask_compiler(struct request *request, const char *question,
                         const string_list *arguments, const char **trouble);

#endif
