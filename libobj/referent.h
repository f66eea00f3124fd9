/* The symbol that a PIM memory operand was written with. An object still has it
   in a relocation; in a linked file it is worked back from the link field. */

#ifndef LIBOBJ_REFERENT_H
#define LIBOBJ_REFERENT_H

#include "libobj/object.h"

#include <pim/isa.h>

/* Without a NAME, it is a place that has no symbol of its own. */
struct referent {
    const char *name;    /* may end in "@version" */
    const char *section; /* of a nameless place in an object; else NULL */
    uint64_t address;    /* or the offset in that section, or in the thread-local block */
};

/* FIELD is the offset of MEMORY's link field in SECTION. */
struct referent referent_find(struct object *object, asection *section, uint64_t field,
                              const struct pim_memory *memory);

#endif
