/* --annotate: a margin beside the code, with the figures of one of pim-sim's reports. */

#ifndef OBJDUMP_ANNOTATE_H
#define OBJDUMP_ANNOTATE_H

#include "libobj/object.h"

struct annotations;

/* NULL after a mistake, which is reported. */
struct annotations *annotations_read(struct arena *arena, const char *path,
                                     struct diagnostics *diag);

/* Turns to the figures of OBJECT. False, and reported, if the report has none. */
bool annotations_choose(struct annotations *annotations, struct object *object);

void annotate_heading(const struct annotations *annotations, struct text *output);
void annotate_blank(struct text *output);

/* Writes the margin of the instruction at OFFSET in SECTION, and adds any remark to its
   STATEMENT. Call it for each instruction in turn. */
void annotate_instruction(struct annotations *annotations, asection *section, uint64_t offset,
                          struct text *output, struct text *statement);

#endif
