/* Showing a device object. */

#ifndef OBJDUMP_DEVICE_H
#define OBJDUMP_DEVICE_H

#include "libobj/code.h"
#include "objdump/options.h"

/* Shows OBJECT under NAME, or reports its damage. False, and silent, if it is of another kind. */
bool device_show(struct object *object, const char *name, const struct options *options);

/* The name that ISA, which may be NULL, gives a relocation's type. */
const char *device_type_name(struct arena *arena, const struct pim_isa *isa,
                             const struct device_relocation *relocation);

/* Appends a relocation's symbol and its addend, the latter with at least DIGITS. */
void device_put_value(struct text *text, const struct device_object *device,
                      const struct device_relocation *relocation, size_t digits);

#endif
