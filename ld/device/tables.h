/* The bytes of an image (libisa/image.h). */

#ifndef LD_DEVICE_TABLES_H
#define LD_DEVICE_TABLES_H

#include "ld/device/program.h"

/* KERNEL_NAMES gets the offset in the image of each kernel's name. The distances to the
   tables of pointers are left for the host's linker. */
struct text tables_build(struct arena *arena, const struct embedding *embedding,
                         uint32_t *kernel_names);

#endif
