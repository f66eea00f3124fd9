/* Reading a description (doc/descriptions.md) into the tables that libisa runs
   on. pim-isagen prints them as C; a tool given --isa=FILE uses them as they are. */

#ifndef ISAGEN_ISAGEN_H
#define ISAGEN_ISAGEN_H

#include "support/file.h"

#include <pim/isa.h>

/* FILE is normalized text. Reports every mistake in it, and then gives NULL. */
const struct pim_isa *isagen_read(struct arena *arena, const struct file *file,
                                  struct diagnostics *diag);

#endif
