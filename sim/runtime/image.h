/* SPDX-License-Identifier: MIT */
/* The program or shared library that holds a site, as it lies in memory. */

#ifndef SIM_RUNTIME_IMAGE_H
#define SIM_RUNTIME_IMAGE_H

#include "sim/runtime/carried.h"
#include "sim/runtime/site.h"

#include <link.h>

struct image {
    uintptr_t base;   /* what was added to its addresses as linked */
    const char *name; /* empty for the program */
    const ElfW(Phdr) * segments;
    size_t segment_count;
};

/* Ends the program if no image holds ADDRESS. */
void pimsim_find_image(const void *address, struct image *image);

/* Steps through an image's notes, from a cursor that is zeroed but for the image. */
struct note_cursor {
    const struct image *image;
    size_t segment, offset;
    const uint8_t *descriptor;
    size_t size;
};

bool pimsim_next_note(struct note_cursor *cursor, uint32_t type);

/* What IMAGE's code for ISA assumes. Ends the program, blaming SITE, if that is unknown. */
struct fat_note pimsim_image_note(const struct image *image, const struct site *site,
                                  const char *isa);

/* What IMAGE carries for the user's description with this TAG, ready to run; or NULL, with
   the reason in *FAILURE. */
const struct carried_isa *pimsim_image_carried(const struct image *image, uint32_t tag,
                                               const char **failure);

#endif
