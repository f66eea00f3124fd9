/* All that pim-objdump shows besides code. Each prints on standard output. */

#ifndef OBJDUMP_TABLES_H
#define OBJDUMP_TABLES_H

#include "libobj/notes.h"
#include "libobj/object.h"
#include "objdump/options.h"

void tables_file_header(struct object *object, const char *architecture, const isa_notes *notes);
void tables_sections(struct object *object, const struct options *options);
void tables_symbols(struct object *object, const struct options *options, bool dynamic);
void tables_relocations(struct object *object, const struct options *options);
void tables_dynamic_relocations(struct object *object, const struct options *options);
void tables_contents(struct object *object, const struct options *options);

/* The offsets in a section that lie between the start and stop addresses. */
struct span {
    uint64_t start, stop;
};

struct span span_of(const asection *section, const struct options *options);

#endif
