/* The symbols are sorted once, and then dealt out to their sections, so that a
   search stays logarithmic in an object whose sections all start at zero. */

#include "config.h"

#include "libobj/symbols.h"

#include "libobj/relocations.h"

#include <stdlib.h>
#include <string.h>

static struct symbol_table read_table(struct object *object, bool dynamic)
{
    bfd *file = object->bfd;
    struct symbol_table table = {ARENA_NEW(&object->arena, asymbol *, 1), 0, false};
    if (!dynamic && !(file->flags & HAS_SYMS))
        return table;
    object_begin_reading();
    long count =
        dynamic ? bfd_get_dynamic_symtab_upper_bound(file) : bfd_get_symtab_upper_bound(file);
    if (count < 0 && dynamic && bfd_get_error() == bfd_error_invalid_operation)
        return table;
    if (count > 0) {
        asymbol **items = arena_alloc(&object->arena, (size_t)count, 1);
        count = dynamic ? bfd_canonicalize_dynamic_symtab(file, items)
                        : bfd_canonicalize_symtab(file, items);
        if (count >= 0)
            table = (struct symbol_table){items, (size_t)count, true};
    }
    object_end_reading(object, count >= 0, dynamic ? "the dynamic symbols" : "the symbols");
    return table;
}

static bool names_an_address(const asymbol *symbol)
{
    if (!symbol->name || !symbol->name[0] || bfd_is_und_section(symbol->section) ||
        bfd_is_com_section(symbol->section))
        return false;
    return !(symbol->flags & (BSF_DEBUGGING | BSF_SECTION_SYM)) ||
           skip_prefix(symbol->name, ".plt") || skip_prefix(symbol->name, ".got");
}

static void add_symbol(struct object *object, asymbol *symbol, uint64_t size)
{
    if (!names_an_address(symbol))
        return;
    struct symbol *entry = ARENA_NEW(&object->arena, struct symbol, 1);
    *entry = (struct symbol){symbol, bfd_asymbol_value(symbol), size};
    object->symbols->by_address[object->symbols->count++] = entry;
}

/* libbfd keeps the file's order, without the null symbol, but hides the sizes. */
static void add_table(struct object *object, const struct symbol_table *table, uint32_t type)
{
    struct image_section section;
    Elf_Data *data = object->image.elf && image_find_section(&object->image, type, &section)
                         ? elf_getdata(section.section, NULL)
                         : NULL;
    for (size_t i = 0; i < table->count; i++) {
        GElf_Sym raw;
        add_symbol(object, table->items[i], gelf_getsym(data, (int)i + 1, &raw) ? raw.st_size : 0);
    }
}

static void add_copy(struct object *object, const asymbol *symbol)
{
    asymbol *copy = ARENA_NEW(&object->arena, asymbol, 1);
    *copy = *symbol;
    copy->name = arena_strdup(&object->arena, symbol->name);
    add_symbol(object, copy, 0);
}

/* Lower is better. */
static unsigned rank(const asymbol *symbol)
{
    const flagword flags = symbol->flags;
    const bool demerits[] = {flags & BSF_DEBUGGING,   flags & BSF_SECTION_SYM,
                             !(flags & BSF_FUNCTION), !(flags & BSF_OBJECT),
                             flags & BSF_LOCAL,       !(flags & BSF_GLOBAL)};
    unsigned sum = 0;
    for (size_t i = 0; i < COUNT_OF(demerits); i++)
        sum = 2 * sum + demerits[i];
    return sum;
}

static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = *(const struct symbol *const *)left;
    const struct symbol *b = *(const struct symbol *const *)right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    if (rank(a->bfd) != rank(b->bfd))
        return rank(a->bfd) < rank(b->bfd) ? -1 : 1;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    const int dots = (a->bfd->name[0] == '.') - (b->bfd->name[0] == '.');
    return dots ? dots : strcmp(a->bfd->name, b->bfd->name);
}

static void deal_to_sections(struct object *object)
{
    const struct symbols *symbols = object->symbols;
    for (size_t i = 0; i < symbols->count; i++)
        if (symbols->by_address[i]->bfd->section->owner == object->bfd)
            object_section_cache(object, symbols->by_address[i]->bfd->section)->symbol_count++;
    for (size_t i = 0; i < symbols->count; i++) {
        asection *section = symbols->by_address[i]->bfd->section;
        if (section->owner != object->bfd)
            continue;
        struct section_cache *cache = object_section_cache(object, section);
        if (!cache->symbols) {
            cache->symbols = ARENA_NEW(&object->arena, const struct symbol *, cache->symbol_count);
            cache->symbol_count = 0;
        }
        cache->symbols[cache->symbol_count++] = symbols->by_address[i];
    }
}

const struct symbols *symbols_of(struct object *object)
{
    if (object->symbols)
        return object->symbols;
    struct symbols *symbols = object->symbols = ARENA_NEW(&object->arena, struct symbols, 1);
    const struct symbol_table regular = symbols->regular = read_table(object, false);
    const struct symbol_table dynamic = symbols->dynamic = read_table(object, true);

    /* Naming the PLT's entries wipes the types of libbfd's relocations, so copy them first. */
    relocations_dynamic(object);
    asymbol *plt = NULL;
    const long plt_count = bfd_get_synthetic_symtab(object->bfd, (long)regular.count, regular.items,
                                                    (long)dynamic.count, dynamic.items, &plt);
    symbols->by_address =
        ARENA_NEW(&object->arena, const struct symbol *,
                  regular.count + dynamic.count + (plt_count > 0 ? (size_t)plt_count : 0) + 1);
    if (regular.count)
        add_table(object, &regular, SHT_SYMTAB);
    else
        add_table(object, &dynamic, SHT_DYNSYM);
    for (long i = 0; i < plt_count; i++)
        add_copy(object, &plt[i]);
    free(plt);

    qsort(symbols->by_address, symbols->count, sizeof *symbols->by_address, compare_symbols);
    deal_to_sections(object);
    return symbols;
}

/* How many of the symbols in LIST lie below ADDRESS, or at it if INCLUSIVE. */
static size_t count_below(const struct symbol *const *list, size_t count, uint64_t address,
                          bool inclusive)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (list[middle]->address < address || (inclusive && list[middle]->address == address))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

struct symbol_run symbols_near(struct object *object, asection *section, uint64_t address)
{
    const struct symbols *symbols = symbols_of(object);
    const struct symbol *const *list = symbols->by_address;
    size_t count = symbols->count;
    if (section) {
        const struct section_cache *cache =
            section->owner == object->bfd ? object_section_cache(object, section) : NULL;
        count = cache ? cache->symbol_count : 0;
        list = count ? cache->symbols : list;
    }
    const size_t end = count_below(list, count, address, true);
    const size_t first = end ? count_below(list, end, list[end - 1]->address, false) : 0;
    return (struct symbol_run){list + first, list + end};
}

const struct symbol *symbols_function_at(struct object *object, asection *section, uint64_t address)
{
    /* Assembly often states no type or size. Then a global label is taken to start
       a function and a local one to lie inside it, unless it is all there is. */
    const struct symbol *label = NULL;
    for (uint64_t below = address;;) {
        const struct symbol_run run = symbols_near(object, section, below);
        if (run.first == run.end)
            return label;
        const struct symbol *symbol = *run.first;
        if (symbol->size)
            return address - symbol->address < symbol->size ? symbol : label;
        if (symbol->bfd->flags & (BSF_FUNCTION | BSF_GLOBAL | BSF_WEAK))
            return symbol;
        label = symbol;
        if (symbol->address == 0)
            return label;
        below = symbol->address - 1;
    }
}
