/* The device link's part of the map. Code is listed by code address. Data is listed by its
   offset in the image's section of that name, which the host's part of the map places. */

#include "config.h"

#include "ld/device/program.h"

#include <inttypes.h>

static void print_section(const struct piece *piece, struct text *text)
{
    text_printf(text, " %-22s 0x%08" PRIx64 " %#10" PRIx64 " %s\n", piece->section->name,
                piece->offset, piece->section->size, piece->unit->object->name);
}

static void print_piece(const struct piece *piece, struct text *text)
{
    if (!piece->section->size)
        return;
    print_section(piece, text);
    const struct unit *unit = piece->unit;
    for (uint32_t i = 0; i < unit->object->symbols.count; i++) {
        const struct global *global = unit->globals[i];
        const struct device_symbol *symbol = &unit->object->symbols.items[i];
        if (global && global->unit && global->symbol == symbol &&
            symbol->section == (size_t)(piece - unit->pieces))
            text_printf(text, "%24s0x%08" PRIx64 "%12s%s\n", "", piece->offset + symbol->value, "",
                        symbol->name);
    }
}

static void print_kernels(const struct embedding *embedding, struct text *text)
{
    text_printf(text, "\n%-23s %-10s %10s %10s\n", "Kernel", "Entry", "Words", "Limit");
    VECTOR_EACH(kernel, &embedding->kernels) {
        const struct destination entry = destination_of_global(*kernel);
        text_printf(text, " %-22s 0x%08" PRIx64 " %10" PRIu32, entry.name,
                    (uint64_t)destination_value(&entry, 0), (*kernel)->reach);
        if ((*kernel)->unit->isa->capacity)
            text_printf(text, " %10" PRIu32, (*kernel)->unit->isa->capacity);
        text_puts(text, "\n");
    }
}

static void print_slots(const struct embedding *embedding, struct text *text)
{
    text_printf(text, "\n%-6s %-27s %s\n", "Slot", "Address", "Defined in");
    VECTOR_EACH(slot, &embedding->slots) {
        const struct destination *to = &slot->to;
        const char *definer = to->piece             ? to->piece->unit->object->name
                              : to->kind == TO_HOST ? to->global->host_definer
                                                    : NULL;
        const char *address = slot->addend
                                  ? arena_printf(text->arena, "%s%+" PRId64, to->name, slot->addend)
                                  : to->name;
        text_printf(text, " %-5td %-27s %s\n", slot - embedding->slots.items, address,
                    definer ? definer : "-");
    }
}

static void print_embedding(const struct program *program, const struct embedding *embedding,
                            struct text *text)
{
    text_printf(text, "\nDevice link for %s\n\n%-34s %#10" PRIx64 "\n", embedding->isa_name,
                ".text", embedding->code_bytes);
    VECTOR_EACH(piece, &embedding->code)
        print_piece(*piece, text);
    VECTOR_EACH(output, &embedding->outputs) {
        if ((*output)->size)
            text_printf(text, "\n%-34s %#10" PRIx64 "\n", (*output)->name, (*output)->size);
        VECTOR_EACH(piece, &(*output)->pieces)
            print_piece(*piece, text);
    }
    print_kernels(embedding, text);
    if (embedding->slots.count)
        print_slots(embedding, text);

    const char *heading = "\nDiscarded device sections\n";
    VECTOR_EACH(unit, &program->units)
        EACH_PIECE(piece, *unit)
            if ((*unit)->embedding == embedding &&
                (piece->kept_copy || piece_is_collected(piece))) {
                text_puts(text, heading);
                heading = "";
                print_section(piece, text);
            }
}

void program_print_map(const struct program *program, struct text *text)
{
    VECTOR_EACH(embedding, &program->embeddings)
        print_embedding(program, *embedding, text);
}
