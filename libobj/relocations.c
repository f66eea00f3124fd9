/* Assemblers write relocations nearly always in order, so the sorted list is
   usually the file's own. */

#include "config.h"

#include "libobj/relocations.h"

#include "libobj/symbols.h"

#include <stdlib.h>
#include <string.h>

enum { SHORT_STEP = 4 };

static int compare_relocations(const void *left, const void *right)
{
    const arelent *a = *(arelent *const *)left, *b = *(arelent *const *)right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a > b) - (a < b);
}

static void sort_by_address(struct arena *arena, struct relocations *relocations)
{
    arelent **list = relocations->by_address = relocations->in_file_order;
    size_t sorted = 1;
    while (sorted < relocations->count && list[sorted - 1]->address <= list[sorted]->address)
        sorted++;
    if (sorted >= relocations->count)
        return;
    relocations->by_address = ARENA_NEW(arena, arelent *, relocations->count);
    memcpy(relocations->by_address, list, relocations->count * sizeof *list);
    qsort(relocations->by_address, relocations->count, sizeof *list, compare_relocations);
}

static void take_copies(struct arena *arena, struct relocations *relocations)
{
    arelent *copies = ARENA_NEW(arena, arelent, relocations->count);
    for (size_t i = 0; i < relocations->count; i++) {
        copies[i] = *relocations->in_file_order[i];
        relocations->in_file_order[i] = &copies[i];
    }
}

/* Loads those of SECTION, or the dynamic ones if it is NULL. */
static struct relocations *load(struct object *object, asection *section)
{
    struct relocations *relocations = ARENA_NEW(&object->arena, struct relocations, 1);
    const struct symbols *symbols = symbols_of(object);
    bfd *file = object->bfd;
    if (section ? !(section->flags & SEC_RELOC) : !symbols->dynamic.is_present)
        return relocations;

    object_begin_reading();
    long count = section ? bfd_get_reloc_upper_bound(file, section)
                         : bfd_get_dynamic_reloc_upper_bound(file);
    if (count > 0) {
        arelent **list = relocations->in_file_order = arena_alloc(&object->arena, (size_t)count, 1);
        count = section ? bfd_canonicalize_reloc(file, section, list, symbols->regular.items)
                        : bfd_canonicalize_dynamic_reloc(file, list, symbols->dynamic.items);
    }
    object_end_reading(object, count >= 0, section ? "the relocations" : "the dynamic relocations");
    relocations->count = count > 0 ? (size_t)count : 0;
    if (!section)
        take_copies(&object->arena, relocations);
    sort_by_address(&object->arena, relocations);
    return relocations;
}

struct relocations *relocations_of(struct object *object, asection *section)
{
    struct section_cache *cache = object_section_cache(object, section);
    if (!cache->relocations)
        cache->relocations = load(object, section);
    return cache->relocations;
}

struct relocations *relocations_dynamic(struct object *object)
{
    symbols_of(object); /* which comes back here */
    if (!object->dynamic_relocations)
        object->dynamic_relocations = load(object, NULL);
    return object->dynamic_relocations;
}

size_t relocations_from(struct relocations *relocations, uint64_t address)
{
    arelent *const *list = relocations->by_address;
    const size_t last = relocations->last_found;
    size_t low = 0, high = relocations->count;
    if (last > 0 && list[last - 1]->address < address)
        low = last;
    if (last + SHORT_STEP < high && list[last + SHORT_STEP]->address >= address)
        high = last + SHORT_STEP;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (list[middle]->address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return relocations->last_found = low;
}

const arelent *relocations_at(struct relocations *relocations, uint64_t address)
{
    const size_t index = relocations_from(relocations, address);
    return index < relocations->count && relocations->by_address[index]->address == address
               ? relocations->by_address[index]
               : NULL;
}

asymbol *relocation_symbol(const arelent *relocation)
{
    return relocation->sym_ptr_ptr ? *relocation->sym_ptr_ptr : NULL;
}

const char *relocation_type_name(const arelent *relocation)
{
    return relocation->howto && relocation->howto->name ? relocation->howto->name : "*unknown*";
}
