/* The users' descriptions that a file records in .pim.isa (doc/elf.md). They are
   text, so reading them runs nothing from the file. */

#ifndef LIBOBJ_DESCRIPTIONS_H
#define LIBOBJ_DESCRIPTIONS_H

#include "isagen/isagen.h"
#include "libobj/image.h"

/* Appends those that LIST lacks. */
bool descriptions_read(struct arena *arena, const struct image *image, description_list *list,
                       struct diagnostics *diag);

/* The same for the program that a shell would run as NAME. What cannot be read adds nothing. */
void descriptions_of_program(struct arena *arena, const char *name, description_list *list);

#endif
