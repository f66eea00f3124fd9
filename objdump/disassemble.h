/* Disassembling an object's sections on standard output. */

#ifndef OBJDUMP_DISASSEMBLE_H
#define OBJDUMP_DISASSEMBLE_H

#include "libobj/object.h"
#include "objdump/options.h"

void disassemble(struct object *object, const struct options *options);

#endif
