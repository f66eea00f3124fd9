/* A whole program in words. */

#ifndef OPT_PACK_LAYOUT_H
#define OPT_PACK_LAYOUT_H

#include "opt/edit.h"
#include "opt/pack/word.h"

struct layout {
    const struct program *program;
    struct idling idling;
    word_list *words; /* for each block */
};

/* Each instruction in a word of its own, with no wait. */
struct layout layout_as_written(struct arena *arena, const struct program *program);

/* Each block scheduled, with every wait that the pipeline needs and there is room for. */
struct layout layout_make(struct arena *arena, const struct program *program, bool packs);

/* Reports the hazards that are left. */
bool layout_check(struct arena *arena, const struct layout *layout, struct diagnostics *diag);

/* write.c: the changes that make the source say what LAYOUT does. */
void layout_write(const struct layout *layout, struct edits *edits);

#endif
