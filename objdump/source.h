/* Line numbers (-l) and source text (-S) among the code. */

#ifndef OBJDUMP_SOURCE_H
#define OBJDUMP_SOURCE_H

#include "libobj/code.h"
#include "objdump/options.h"
#include "support/map.h"

/* What was shown last, so that only changes are shown. */
struct source_cursor {
    struct object *object;
    const struct options *options;
    const char *function, *file;
    unsigned line, discriminator;
    struct map files; /* struct source_file by name */
};

struct source_cursor source_start(struct object *object, const struct options *options);

/* Appends what the options ask for of the code at OFFSET in SECTION. */
void source_show(struct source_cursor *cursor, asection *section, uint64_t offset,
                 struct text *text);

/* The same for a launched ISA's word at ADDRESS. */
void source_show_device(struct source_cursor *cursor, const struct device_code *code,
                        uint64_t address, struct text *text);

#endif
