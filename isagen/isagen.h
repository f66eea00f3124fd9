/* Reading a description (doc/descriptions.md) into the tables that libisa runs
   on. pim-isagen prints them as C; a tool given --isa=FILE uses them as they are. */

#ifndef ISAGEN_ISAGEN_H
#define ISAGEN_ISAGEN_H

#include "support/file.h"

#include <pim/isa.h>

/* FILE is normalized text. Reports every mistake in it, and then gives NULL. */
const struct pim_isa *isagen_read(struct arena *arena, const struct file *file,
                                  struct diagnostics *diag);

/* A user's description. Its tag is a hash of its text, so code that was assembled
   before an edit never meets the meanings from after it. */
struct description {
    struct file file;
    const struct pim_isa *isa; /* every instruction that it lets a source use */
    const char *base;          /* the name of the built-in ISA that it extends, or NULL */

    /* Only the entries that stand in FILE, for inherited ones keep their base's tag. After them
       come the inherited ones that they fold, which neither text nor bits lead to. */
    const struct pim_isa *own;
    const size_t *expression_offsets; /* in FILE, for each of those; 0 if it has none there */
};

typedef VECTOR(const struct description *) description_list;

const struct description *description_read(struct arena *arena, const struct file *file,
                                           struct diagnostics *diag);

bool description_owns(const struct description *description, const struct pim_opcode *opcode);

/* The string by which an object records a description (doc/elf.md), and the way back. */
const char *description_record(struct arena *arena, const struct description *description);
const struct description *description_from_record(struct arena *arena, const char *record,
                                                  struct diagnostics *diag);

/* Do they come from one line of a description, which lists several formats? */
static inline bool same_line(const struct pim_opcode *a, const struct pim_opcode *b)
{
    return a->file == b->file && a->line == b->line;
}

#endif
