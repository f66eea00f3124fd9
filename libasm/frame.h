/* The unwinder's rule for a frame, followed from one statement to the next. */

#ifndef LIBASM_FRAME_H
#define LIBASM_FRAME_H

#include "libasm/source.h"

/* It starts as zero, outside any function. */
struct cfi_frame {
    bool on_rsp;
    VECTOR(bool) remembered;
};

/* Takes FRAME past a statement of any kind. */
void cfi_follow(struct arena *arena, struct cfi_frame *frame, const struct source *source,
                const struct statement *statement);

#endif
