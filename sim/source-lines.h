/* The user's source, for the listings of hot loops. */

#ifndef SIM_SOURCE_LINES_H
#define SIM_SOURCE_LINES_H

#include "support/diag.h"
#include "support/map.h"

/* The line at PLACE without its indentation, and WITH_BODY a few after it that are indented
   further. Empty if it cannot be read. FILES keeps what has been. */
string_list source_lines(struct map *files, struct place place, bool with_body);

#endif
