/* The users' descriptions that a file records in .pim.isa (doc/elf.md). They are
   text, so reading them runs nothing from the file. */

#ifndef LIBOBJ_DESCRIPTIONS_H
#define LIBOBJ_DESCRIPTIONS_H

#include "isagen/isagen.h"
#include "libobj/image.h"

/* The description in LIST that has this RECORD, appended if it is new. NULL if it is bad. */
const struct description *descriptions_add(struct arena *arena, const char *record,
                                           description_list *list, struct diagnostics *diag);

/* Appends those that LIST lacks. */
bool descriptions_read(struct arena *arena, const struct image *image, description_list *list,
                       struct diagnostics *diag);

/* The same for a program. What cannot be read adds nothing. */
void descriptions_of_program(struct arena *arena, const char *path, description_list *list);

#endif
