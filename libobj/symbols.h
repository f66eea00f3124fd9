/* An object's symbols: as the file lists them, and by address. */

#ifndef LIBOBJ_SYMBOLS_H
#define LIBOBJ_SYMBOLS_H

#include "libobj/object.h"

/* A symbol that can name an address. */
struct symbol {
    asymbol *bfd;
    uint64_t address, size;
};

struct symbol_table {
    asymbol **items; /* ends with NULL */
    size_t count;
    bool is_present;
};

struct symbols {
    struct symbol_table regular, dynamic;
    /* From the regular table, or else the dynamic one, and the PLT. Where several
       share an address, the one that GNU objdump would show is first. */
    const struct symbol **by_address;
    size_t count;
};

const struct symbols *symbols_of(struct object *object);

/* The part of a list in address order that lies at the nearest address not
   above ADDRESS. It is empty, and at the list's start, if all are above. */
struct symbol_run {
    const struct symbol *const *first, *const *end;
};

/* Searches the symbols of SECTION, or all of them if it is NULL. */
struct symbol_run symbols_near(struct object *object, asection *section, uint64_t address);

/* The function that holds ADDRESS in SECTION, or NULL. */
const struct symbol *symbols_function_at(struct object *object, asection *section,
                                         uint64_t address);

#endif
