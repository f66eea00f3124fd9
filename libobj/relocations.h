/* Relocations, found by the section and offset that they apply to. */

#ifndef LIBOBJ_RELOCATIONS_H
#define LIBOBJ_RELOCATIONS_H

#include "libobj/object.h"

struct relocations {
    arelent **in_file_order, **by_address;
    size_t count;
    size_t last_found; /* most searches go forward in small steps */
};

/* A section's relocations have offsets in it; dynamic ones have addresses. */
struct relocations *relocations_of(struct object *object, asection *section);
struct relocations *relocations_dynamic(struct object *object);

/* The index in BY_ADDRESS of the first at or above ADDRESS. */
size_t relocations_from(struct relocations *relocations, uint64_t address);

/* The first at exactly ADDRESS, or NULL. */
const arelent *relocations_at(struct relocations *relocations, uint64_t address);

/* Its symbol, or NULL if it has none. */
asymbol *relocation_symbol(const arelent *relocation);

const char *relocation_type_name(const arelent *relocation);

#endif
