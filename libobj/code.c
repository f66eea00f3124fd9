/* An image is checked once, as its tables are copied, so that nothing later need
   doubt an offset. Images follow one another in their section, each one aligned. */

#include "config.h"

#include "libobj/code.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    struct arena *arena;
    const struct pim_image *image;
    bool is_damaged;
};

/* A table that does not lie within the image has no items. */
static const void *items_of(struct reader *reader, struct pim_image_table table, size_t item_bytes)
{
    const uint32_t bytes = reader->image->bytes;
    if (table.offset % sizeof(uint64_t) == 0 && table.offset <= bytes &&
        table.count <= (bytes - table.offset) / item_bytes)
        return pim_image_items(reader->image, table);
    reader->is_damaged = true;
    return NULL;
}

static const char *string_at(struct reader *reader, uint32_t string)
{
    const struct pim_image_table table = reader->image->strings;
    const char *strings = items_of(reader, table, 1);
    if (strings && string < table.count && !strings[table.count - 1])
        return strings + string;
    reader->is_damaged = true;
    return "";
}

static void check_order(struct reader *reader, const struct device_code *code, uint32_t before,
                        uint32_t address)
{
    reader->is_damaged |= address < before || address > code->size;
}

static const struct pim_isa *isa_of_tag(struct object *object, const struct target *target,
                                        uint32_t tag)
{
    const description_list *descriptions = object_descriptions(object);
    VECTOR_EACH(description, descriptions)
        if ((*description)->isa->tag == tag)
            return (*description)->isa;
    return target_isa_by_tag(target, tag);
}

static void read_parts(struct reader *reader, struct object *object, const struct target *target,
                       struct device_code *code)
{
    const struct pim_image_part *parts = items_of(reader, reader->image->parts, sizeof *parts);
    for (size_t i = 0; parts && i < reader->image->parts.count; i++) {
        const struct pim_isa *isa = isa_of_tag(object, target, parts[i].tag);
        check_order(reader, code, i ? parts[i - 1].address : 0, parts[i].address);
        reader->is_damaged |= isa && isa->word_bytes != code->word_bytes;
        VECTOR_PUSH(reader->arena, &code->parts, {parts[i].address, isa});
    }
}

static void read_names(struct reader *reader, struct device_code *code)
{
    const struct pim_image *image = reader->image;
    const struct pim_image_symbol *symbols = items_of(reader, image->symbols, sizeof *symbols);
    for (size_t i = 0; symbols && i < image->symbols.count; i++) {
        check_order(reader, code, i ? symbols[i - 1].address : 0, symbols[i].address);
        VECTOR_PUSH(reader->arena, &code->symbols,
                    {string_at(reader, symbols[i].name), symbols[i].address, symbols[i].bytes,
                     symbols[i].flags});
    }
    const struct pim_image_line *lines = items_of(reader, image->lines, sizeof *lines);
    for (size_t i = 0; lines && i < image->lines.count; i++) {
        check_order(reader, code, i ? lines[i - 1].address : 0, lines[i].address);
        VECTOR_PUSH(reader->arena, &code->lines,
                    {lines[i].address, string_at(reader, lines[i].file), lines[i].line});
    }
    const struct pim_image_slot *slots = items_of(reader, image->slots, sizeof *slots);
    for (size_t i = 0; slots && i < image->slots.count; i++)
        VECTOR_PUSH(reader->arena, &code->data,
                    {string_at(reader, slots[i].symbol), slots[i].addend});
}

static bool report_damage(struct object *object)
{
    return diag_error(object->diag, "'%s' has a damaged %s section", object->name,
                      PIM_IMAGE_SECTION);
}

/* Reads the image at *OFFSET and steps over it. */
static bool read_image(struct object *object, const struct target *target, asection *section,
                       uint64_t *offset, device_codes *codes)
{
    const uint64_t room = section->size - *offset;
    const struct pim_image *image = (const void *)(object_section_bytes(object, section) + *offset);
    if (room >= sizeof image->version && image->version != PIM_IMAGE_VERSION)
        return diag_error(object->diag,
                          "'%s' has a device image of version %" PRIu32
                          ", but this release reads %d",
                          object->name, image->version, PIM_IMAGE_VERSION);
    if (room < sizeof *image || image->bytes < sizeof *image || image->bytes > room ||
        !image->word_bytes || image->word_bytes > PIM_MAX_WORD_BYTES)
        return report_damage(object);

    struct reader reader = {&object->arena, image};
    struct device_code code = {.revision = image->revision,
                               .word_bytes = image->word_bytes,
                               .size = (uint64_t)image->code.count * image->word_bytes,
                               .section = section,
                               .image_address = section->vma + *offset};
    code.host_address = code.image_address + image->code.offset;
    code.isa_name = string_at(&reader, image->isa);
    code.bytes = items_of(&reader, image->code, image->word_bytes);
    read_parts(&reader, object, target, &code);
    read_names(&reader, &code);
    if (reader.is_damaged)
        return report_damage(object);
    VECTOR_PUSH(&object->arena, codes, code);
    *offset += image->bytes;
    *offset += -*offset % PIM_IMAGE_ALIGNMENT;
    return true;
}

bool code_read_images(struct object *object, const struct target *target, device_codes *codes)
{
    for (asection *section = object->bfd->sections; section; section = section->next) {
        if (strcmp(section->name, PIM_IMAGE_SECTION) != 0 || !object_section_bytes(object, section))
            continue;
        for (uint64_t offset = 0; offset < section->size;)
            if (!read_image(object, target, section, &offset, codes))
                return false;
    }
    return true;
}

static int compare_symbols(const void *left, const void *right)
{
    const struct code_symbol *a = left, *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    const int kinds = (int)(b->flags & PIM_SYMBOL_FUNCTION) - (int)(a->flags & PIM_SYMBOL_FUNCTION);
    return kinds ? kinds : strcmp(a->name, b->name);
}

/* Assembly often states no type. A label that others can see is then taken for a function. */
static uint32_t flags_of(const struct device_symbol *symbol)
{
    const uint32_t binding = symbol->binding == STB_LOCAL  ? 0
                             : symbol->binding == STB_WEAK ? PIM_SYMBOL_WEAK
                                                           : PIM_SYMBOL_GLOBAL;
    return binding | (binding || symbol->type == STT_FUNC ? PIM_SYMBOL_FUNCTION : 0);
}

struct device_code code_of_section(struct arena *arena, const struct device_object *object,
                                   size_t index, const struct pim_isa *isa)
{
    const struct device_section *section = &object->sections.items[index];
    struct device_code code = {.isa_name = object->isa,
                               .revision = object->revision,
                               .word_bytes = isa ? isa->word_bytes : 1,
                               .bytes = section->bytes,
                               .size = section->size,
                               .lines = {section->lines.items, section->lines.count},
                               .object = object,
                               .source = section};
    VECTOR_PUSH(arena, &code.parts, {0, isa});
    VECTOR_EACH(symbol, &object->symbols)
        if (symbol->section == index && symbol->type != STT_SECTION && symbol->name[0])
            VECTOR_PUSH(arena, &code.symbols,
                        {symbol->name, symbol->value, symbol->size, flags_of(symbol)});
    if (code.symbols.count)
        qsort(code.symbols.items, code.symbols.count, sizeof *code.symbols.items, compare_symbols);
    return code;
}

/* The last of COUNT items, sorted by the address at KEY in each, that is not above ADDRESS. */
static const void *last_up_to(const void *items, size_t count, size_t item_bytes, size_t key,
                              uint64_t address)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        uint64_t found = 0;
        memcpy(&found, (const char *)items + middle * item_bytes + key, sizeof found);
        if (found <= address)
            low = middle + 1;
        else
            count = middle;
    }
    return low ? (const char *)items + (low - 1) * item_bytes : NULL;
}

#define LAST_UP_TO(vector, key, address)                                                           \
    last_up_to((vector).items, (vector).count, sizeof *(vector).items,                             \
               offsetof(__typeof__(*(vector).items), key), address)

const struct pim_isa *code_isa_at(const struct device_code *code, uint64_t address)
{
    const struct code_part *part = LAST_UP_TO(code->parts, address, address);
    return part ? part->isa : NULL;
}

const struct device_line *code_line_at(const struct device_code *code, uint64_t address)
{
    const struct device_line *line = LAST_UP_TO(code->lines, offset, address);
    return line && line->line ? line : NULL;
}

const struct code_symbol *code_symbol_near(const struct device_code *code, uint64_t address)
{
    const struct code_symbol *symbol = LAST_UP_TO(code->symbols, address, address);
    while (symbol && symbol > code->symbols.items && symbol[-1].address == symbol->address)
        symbol--;
    return symbol;
}

const struct code_symbol *code_function_at(const struct device_code *code, uint64_t address)
{
    const struct code_symbol *symbol = code_symbol_near(code, address);
    while (symbol && !(symbol->flags & PIM_SYMBOL_FUNCTION))
        symbol = symbol->address ? code_symbol_near(code, symbol->address - 1) : NULL;
    return symbol && (!symbol->bytes || address - symbol->address < symbol->bytes) ? symbol : NULL;
}

const struct device_relocation *code_relocation_after(const struct device_code *code,
                                                      const struct device_relocation *relocation)
{
    const size_t next = (size_t)(relocation - code->source->relocations.items) + 1;
    return next < code->source->relocations.count ? relocation + 1 : NULL;
}

const struct device_relocation *code_relocation_from(const struct device_code *code,
                                                     uint64_t address)
{
    if (!code->source || !code->source->relocations.count)
        return NULL;
    const struct device_relocation *before =
        address ? LAST_UP_TO(code->source->relocations, offset, address - 1) : NULL;
    return before ? code_relocation_after(code, before) : code->source->relocations.items;
}
