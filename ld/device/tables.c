/* Each table is gathered as bytes, and then all are put behind the header. */

#include "config.h"

#include "ld/device/tables.h"

#include "libisa/image.h"

#include <stdlib.h>
#include <string.h>

struct tables {
    struct text parts, slots, symbols, lines, strings;
    struct map offsets; /* in STRINGS */
};

static void put(struct text *text, const void *bytes, size_t size)
{
    text_append(text, bytes, size);
}

static uint32_t add_string(struct tables *tables, const char *string)
{
    void **known = map_slot(&tables->offsets, string, strlen(string));
    if (!*known) {
        uint32_t *offset = *known = ARENA_NEW(tables->offsets.arena, uint32_t, 1);
        *offset = (uint32_t)tables->strings.length;
        put(&tables->strings, string, strlen(string) + 1);
    }
    return *(const uint32_t *)*known;
}

static void add_symbols(struct tables *tables, const struct unit *unit)
{
    for (uint32_t i = 0; i < unit->object->symbols.count; i++) {
        const struct device_symbol *symbol = &unit->object->symbols.items[i];
        const struct destination to = destination_of(unit, i);
        if (to.kind != TO_CODE || !to.piece->is_live || symbol->type == STT_SECTION ||
            (to.global && to.global->symbol != symbol) || to.value >= to.piece->section->size)
            continue;
        const bool is_kernel = to.global && to.global->reach;
        const uint64_t room = to.piece->section->size - to.value;
        const struct pim_image_symbol entry = {
            add_string(tables, symbol->name), (uint32_t)(to.piece->offset + to.value),
            (uint32_t)(symbol->size < room ? symbol->size : room),
            (symbol->type == STT_FUNC || is_kernel ? PIM_SYMBOL_FUNCTION : 0u) |
                (to.global ? PIM_SYMBOL_GLOBAL : 0u) | (is_kernel ? PIM_SYMBOL_KERNEL : 0u) |
                (symbol->binding == STB_WEAK ? PIM_SYMBOL_WEAK : 0u)};
        put(&tables->symbols, &entry, sizeof entry);
    }
}

static int by_address(const void *left, const void *right)
{
    const struct pim_image_symbol *a = left, *b = right;
    const uint32_t rank = PIM_SYMBOL_FUNCTION | PIM_SYMBOL_GLOBAL;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    if ((a->flags & rank) != (b->flags & rank))
        return (a->flags & rank) > (b->flags & rank) ? -1 : 1;
    return (a->name > b->name) - (a->name < b->name);
}

static void add_lines(struct tables *tables, const struct piece *piece)
{
    const struct device_section *section = piece->section;
    if (tables->lines.length && (!section->lines.count || section->lines.items[0].offset))
        put(&tables->lines, &(struct pim_image_line){.address = (uint32_t)piece->offset},
            sizeof(struct pim_image_line));
    VECTOR_EACH(line, &section->lines) {
        const struct pim_image_line entry = {(uint32_t)(piece->offset + line->offset),
                                             add_string(tables, line->file), line->line};
        put(&tables->lines, &entry, sizeof entry);
    }
}

static void gather(struct tables *tables, const struct embedding *embedding)
{
    const struct unit *last = NULL;
    VECTOR_EACH(each, &embedding->code) {
        const struct piece *piece = *each;
        if (!piece->section->size)
            continue;
        if (!last || last->tag != piece->unit->tag)
            put(&tables->parts, &(struct pim_image_part){(uint32_t)piece->offset, piece->unit->tag},
                sizeof(struct pim_image_part));
        if (last != piece->unit)
            add_symbols(tables, piece->unit);
        last = piece->unit;
        add_lines(tables, piece);
    }
    if (tables->symbols.length)
        qsort(tables->symbols.bytes, tables->symbols.length / sizeof(struct pim_image_symbol),
              sizeof(struct pim_image_symbol), by_address);
    VECTOR_EACH(slot, &embedding->slots) {
        const struct pim_image_slot entry = {slot->addend, add_string(tables, slot->to.name), 0};
        put(&tables->slots, &entry, sizeof entry);
    }
}

static struct pim_image_table append_table(struct text *image, const void *bytes, size_t length,
                                           size_t entry_size)
{
    put(image, &(uint64_t){0}, -image->length % sizeof(uint64_t));
    const struct pim_image_table table = {(uint32_t)image->length, (uint32_t)(length / entry_size)};
    put(image, bytes, length);
    return table;
}

static struct pim_image_table append_text(struct text *image, const struct text *table,
                                          size_t entry_size)
{
    return append_table(image, text_string(table), table->length, entry_size);
}

struct text tables_build(struct arena *arena, const struct embedding *embedding,
                         uint32_t *kernel_names)
{
    struct text image = {.arena = arena};
    struct tables tables = {image, image, image, image, image, {.arena = arena}};
    add_string(&tables, "");
    struct pim_image header = {.version = PIM_IMAGE_VERSION,
                               .isa = add_string(&tables, embedding->isa_name),
                               .revision = embedding->revision,
                               .word_bytes = embedding->isa->word_bytes,
                               .kernel_count = (uint32_t)embedding->kernels.count};
    gather(&tables, embedding);

    put(&image, &header, sizeof header);
    header.code = append_table(&image, embedding->words, embedding->code_bytes, header.word_bytes);
    header.parts = append_text(&image, &tables.parts, sizeof(struct pim_image_part));
    header.slots = append_text(&image, &tables.slots, sizeof(struct pim_image_slot));
    header.symbols = append_text(&image, &tables.symbols, sizeof(struct pim_image_symbol));
    header.lines = append_text(&image, &tables.lines, sizeof(struct pim_image_line));
    for (size_t i = 0; i < embedding->kernels.count; i++)
        kernel_names[i] = add_string(&tables, embedding->kernels.items[i]->name);
    header.strings = append_text(&image, &tables.strings, 1);
    for (size_t i = 0; i < embedding->kernels.count; i++)
        kernel_names[i] += header.strings.offset;
    header.bytes = (uint32_t)image.length;
    memcpy(image.bytes, &header, sizeof header);
    return image;
}
