/* From an issue site in the host's code back to the instruction that was written there. */

#ifndef LIBOBJ_SITE_H
#define LIBOBJ_SITE_H

#include "libobj/record.h"

/* Is there a site at OFFSET in SECTION that leads into .pim.text? If so, reads its record. */
bool site_read(struct object *object, const struct target *target, asection *section,
               uint64_t offset, struct record *record);

/* What is not known is NULL or zero. The strings last until the object is closed. */
struct site_description {
    const char *function; /* as the symbol table spells it */
    const char *file;
    uint32_t line;
    const char *text; /* in Intel syntax, with symbols */
};

/* Describes the site that starts at a link-time ADDRESS of a program or shared
   library. For any other address in its code, only TEXT is missing. */
struct site_description site_describe(struct object *object, const struct target *target,
                                      uint64_t address);

#endif
