/* Compiling a user's description with the system's C compiler. A mistake in an
   expression is reported at its place in the description. */

#ifndef ISAGEN_COMPILE_H
#define ISAGEN_COMPILE_H

#include "isagen/isagen.h"

/* Gives a temporary object file that holds the description's own table and
   meanings (sim/runtime/carried.h), from the cache if it is there; NULL on failure. */
const char *description_compile(struct arena *arena, const struct description *description,
                                struct diagnostics *diag);

/* Only reports the mistakes, which is quicker. */
bool description_check(struct arena *arena, const struct description *description,
                       struct diagnostics *diag);

/* Are there expressions of its own that the simulator could come to run? */
bool description_has_code(const struct description *description);

#endif
