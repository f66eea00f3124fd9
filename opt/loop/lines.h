/* The source line of a statement: the compiler's, from .file and .loc, where the
   assembly has them, and otherwise the statement's own. */

#ifndef OPT_LOOP_LINES_H
#define OPT_LOOP_LINES_H

#include "libasm/source.h"

/* One place for each statement, without a column or a line to show. */
const struct place *source_lines(struct arena *arena, const struct source *source);

#endif
