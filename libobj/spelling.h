/* How a symbol's name is written in an operand, so that it reads back as that symbol. */

#ifndef LIBOBJ_SPELLING_H
#define LIBOBJ_SPELLING_H

#include "support/text.h"

#include <pim/isa.h>

bool spelling_exists(const char *name, enum pim_syntax syntax);

/* NAME without its version, and in quotes if it is odd or like one of ISA's
   registers. ISA may be NULL. */
const char *spelling_of(struct arena *arena, const struct pim_isa *isa, const char *name);

#endif
