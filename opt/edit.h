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

/* Replaces everything from the statement's start up to the offset END. */
void edit_replace_through(struct edits *edits, size_t statement, size_t end, const char *text);

/* Text on its way from the user's file to the output. */
struct draft {
    const struct source *source; /* the user's */
    struct file file;            /* normalized */
    const uint32_t *origins;     /* by line, from 1: the user's line that it is or was put beside;
                                    NULL while they are the same */
};

/* Makes the changes to DRAFT, which is the text that the edits' source was cut from. */
void edits_apply(struct edits *edits, struct draft *draft);

/* Appends MESSAGES about the draft to TEXT, with the user's line numbers. */
void draft_renumber(const struct draft *draft, const char *messages, struct text *text);

/* The place of the byte at OFFSET in a statement of the draft, numbered as the user's line. */
struct place draft_place(const struct draft *draft, const struct statement *statement,
                         size_t offset);

/* The draft, after the line HEADING if that is not NULL, with the byte order
   mark and the line ends that ORIGINAL had before it was normalized. */
struct text draft_finish(struct arena *arena, const struct draft *draft, const char *heading,
                         const struct file *original);

#endif
