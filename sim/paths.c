/* Follows every branch from the end of a site. Only code that can run is decoded, so neither
   symbols nor data among the instructions matter. */

#include "config.h"

#include "sim/paths.h"

#include "libisa/fat.h"
#include "sim/code.h"

struct search {
    struct object *object;
    uint64_t goal;
    struct map seen;
    VECTOR(uint64_t) pending;
};

/* Follows one path, and leaves its branches pending. Might it reach the goal? */
static bool follow(struct search *search, uint64_t address)
{
    while (address != search->goal) {
        void **seen = map_slot(&search->seen, &address, sizeof address);
        if (*seen)
            return false;
        *seen = search;
        asection *section = object_section_at(search->object, address);
        if (!section || !object_section_bytes(search->object, section))
            return true;
        const struct code_span span = {search->object, section, section->vma,
                                       section->vma + section->size};
        const struct code_item item = code_at(&span, address);
        if (item.kind == CODE_PIM || item.flow == FLOW_LEAVES)
            return false;
        if (item.flow == FLOW_UNKNOWN)
            return true;
        if (item.is_jump && item.flow == FLOW_GOES_ON)
            VECTOR_PUSH(search->seen.arena, &search->pending, item.target);
        address = item.flow == FLOW_JUMPS ? item.target : item.end;
    }
    return true;
}

bool has_direct_path(struct object *object, uint64_t from, uint64_t to)
{
    struct arena arena = {0};
    struct search search = {object, to, {.arena = &arena}};
    bool is_found = follow(&search, from + FAT_SITE_BYTES);
    while (!is_found && search.pending.count)
        is_found = follow(&search, search.pending.items[--search.pending.count]);
    arena_free(&arena);
    return is_found;
}
