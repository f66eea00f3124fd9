/* The lines of a disassembly: an address, some bytes, a statement, its relocations. */

#ifndef OBJDUMP_LISTING_H
#define OBJDUMP_LISTING_H

#include "objdump/host.h"
#include "objdump/source.h"
#include "objdump/tables.h"

struct listing {
    struct object *object;
    const struct options *options;
    struct host_printer host;
    struct source_cursor source;
    struct text output;    /* not yet written */
    struct text statement; /* of the line being made */

    asection *section;
    const uint8_t *bytes;
    bool holds_records;
    size_t address_digits;
};

/* Finish it only if this succeeds. */
bool listing_start(struct listing *listing, struct object *object, const struct options *options);
void listing_finish(struct listing *listing);

/* Starts on SECTION, which must have contents. */
void listing_enter(struct listing *listing, asection *section);

/* Lists part of the section: as instructions, or as bytes and characters if IS_DATA. */
void listing_show(struct listing *listing, struct span span, bool is_data);

#endif
