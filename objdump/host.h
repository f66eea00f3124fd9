/* The text of the host's instructions, from libopcodes. */

#ifndef OBJDUMP_HOST_H
#define OBJDUMP_HOST_H

#include "libobj/object.h"
#include "objdump/options.h"

#include <dis-asm.h>

struct host_printer {
    struct object *object;
    const struct options *options;
    disassembler_ftype print;
    disassemble_info info;
    struct text *text;
};

/* False, and reported, if libopcodes does not know the object's processor. */
bool host_start(struct host_printer *printer, struct object *object, const struct options *options);
void host_finish(struct host_printer *printer);

/* Appends the instruction at OFFSET in SECTION, which may not reach past the
   offset STOP, and returns its length: at least one byte. */
size_t host_print(struct host_printer *printer, asection *section, uint64_t offset, uint64_t stop,
                  struct text *text);

#endif
