/* Where the host's control can go between one PIM instruction and the next. */

#ifndef SIM_PATHS_H
#define SIM_PATHS_H

#include "libobj/object.h"

/* Can control get from the site at FROM to that at TO, by way of no call, return or other site?
   TO is 0 for a site in another file. The answer is yes wherever it is in doubt. */
bool has_direct_path(struct object *object, uint64_t from, uint64_t to);

#endif
