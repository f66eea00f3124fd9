/* The code of launched ISAs, in a device object or in a program's images.
   Each of these prints on standard output. */

#ifndef OBJDUMP_KERNELS_H
#define OBJDUMP_KERNELS_H

#include "libobj/code.h"
#include "objdump/options.h"

/* Disassembles CODE, which is in OBJECT, under HEADING. */
void kernels_show(struct object *object, const struct options *options,
                  const struct device_code *code, const char *heading);

/* The images in a host file, unless -j leaves them out. */
device_codes kernels_read_images(struct object *object, const struct options *options);

/* What -d, -f, -t and -r add for them. */
void kernels_show_images(struct object *object, const struct options *options,
                         const device_codes *codes);
void kernels_summarize(struct object *object, const device_codes *codes);
void kernels_list_symbols(struct object *object, const device_codes *codes);
void kernels_list_data(struct object *object, const device_codes *codes);

#endif
