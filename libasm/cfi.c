/* Follows the CFI directives in the order that the assembler meets them. As in
   GNU as, each section has a frame of its own. */

#include "config.h"

#include "libasm/cfi.h"

#include "libasm/frame.h"

const bool *cfi_follows_rsp(struct arena *arena, const struct survey *survey)
{
    const struct source *source = &survey->source;
    bool *follows = ARENA_NEW(arena, bool, source->statements.count);
    struct cfi_frame *frames = ARENA_NEW(arena, struct cfi_frame, survey->sections.count);
    const struct cfi_frame *current = NULL;

    for (size_t i = 0; i < source->statements.count; i++) {
        const struct statement *statement = &source->statements.items[i];
        const size_t section = survey->positions[i].section;
        if (section != SURVEY_NONE)
            current = &frames[section];
        follows[i] = current && current->on_rsp;
        if (section != SURVEY_NONE)
            cfi_follow(arena, &frames[section], source, statement);
    }
    return follows;
}
