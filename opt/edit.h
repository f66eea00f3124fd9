/* Changes to the input, kept as a list and applied at the end, so that every
   byte that no pass touches comes out as it went in. */

#ifndef OPT_EDIT_H
#define OPT_EDIT_H

#include "libasm/source.h"

/* Start one as {.arena = arena, .source = source}. */
struct edits {
    struct arena *arena;
    const struct source *source;
    VECTOR(struct edit) list;
};

/* LINES are whole lines. They go on lines of their own, before or after the
   statement's line if it has that to itself. Insertions at one place keep their order. */
void edit_insert_before(struct edits *edits, size_t statement, const char *lines);
void edit_insert_after(struct edits *edits, size_t statement, const char *lines);

/* Replaces the statement's own text, keeping any comment. */
void edit_replace(struct edits *edits, size_t statement, const char *text);

#endif
