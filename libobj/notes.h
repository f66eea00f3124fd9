/* The notes in .note.pim: what a file's PIM code assumes (doc/elf.md). */

#ifndef LIBOBJ_NOTES_H
#define LIBOBJ_NOTES_H

#include "libisa/fat.h"
#include "libobj/image.h"

/* Of a note in another version of the format, only that version is known. */
struct isa_note {
    const char *isa;
    struct fat_note fields;
};

typedef VECTOR(struct isa_note) isa_notes;

/* Appends the file's notes, repeats included; it has none if it has no PIM code. */
bool notes_read(struct arena *arena, const struct image *image, isa_notes *notes,
                struct diagnostics *diag);

/* Rewrites the file at PATH, which IMAGE shows, so that NOTES are its only ISA
   notes. Each must stand for at least one that is there already. */
bool notes_replace(struct arena *arena, const struct image *image, const char *path,
                   const isa_notes *notes, struct diagnostics *diag);

#endif
