/* An image as an ordinary x86-64 object. Global data is always reached by its name, so
   that the device sees the same copy as the host when a shared library's is copied or
   interposed. */

#include "config.h"

#include "ld/device/tables.h"
#include "libisa/fat.h"
#include "libisa/image.h"

#include <string.h>

/* Its sections. The first symbols are theirs, in the same order. */
enum { IMAGE, NOTE, KERNELS, ADDRESSES, STACK_NOTE, FIRST_OUTPUT };

struct embedder {
    struct arena *arena;
    const struct embedding *embedding;
    struct device_object object;
    struct map symbol_numbers; /* of globals */
};

static void *add_section(struct embedder *embedder, struct device_section section,
                         const void *bytes)
{
    uint8_t *copy =
        section.type == SHT_NOBITS ? NULL : arena_alloc(embedder->arena, section.size, 1);
    section.bytes = copy && bytes ? memcpy(copy, bytes, section.size) : copy;
    struct device_object *object = &embedder->object;
    VECTOR_PUSH(embedder->arena, &object->symbols,
                (struct device_symbol){section.name, (uint32_t)object->sections.count,
                                       .type = STT_SECTION});
    VECTOR_PUSH(embedder->arena, &object->sections, section);
    return copy;
}

static struct device_section plain(const char *name, uint64_t flags, uint64_t alignment,
                                   uint64_t size)
{
    return (struct device_section){name, SHT_PROGBITS, flags, alignment, .size = size};
}

static void add_relocation(struct embedder *embedder, uint32_t section, uint64_t offset,
                           uint16_t type, uint32_t symbol, uint64_t addend)
{
    VECTOR_PUSH(embedder->arena, &embedder->object.sections.items[section].relocations,
                (struct device_relocation){offset, type, 0, 0, symbol, (int64_t)addend});
}

static uint32_t add_global(struct embedder *embedder, const struct global *global,
                           struct device_symbol symbol)
{
    void **known = map_slot(&embedder->symbol_numbers, global->name, strlen(global->name));
    if (!*known) {
        uint32_t *number = *known = ARENA_NEW(embedder->arena, uint32_t, 1);
        *number = (uint32_t)embedder->object.symbols.count;
        symbol.name = global->name;
        symbol.visibility = global->visibility;
        VECTOR_PUSH(embedder->arena, &embedder->object.symbols, symbol);
    }
    return *(const uint32_t *)*known;
}

static void add_note(struct embedder *embedder)
{
    const struct note {
        Elf64_Nhdr header;
        char owner[sizeof FAT_NOTE_OWNER];
        struct pim_image_note descriptor;
    } note = {{sizeof note.owner, sizeof note.descriptor, PIM_IMAGE_NOTE}, FAT_NOTE_OWNER, {0}};
    add_section(embedder,
                (struct device_section){PIM_IMAGE_NOTE_SECTION, SHT_NOTE, SHF_ALLOC,
                                        _Alignof(Elf64_Nhdr), .size = sizeof note},
                &note);
    add_relocation(embedder, NOTE, offsetof(struct note, descriptor), R_X86_64_PC32, IMAGE, 0);
}

static void link_header_to(struct embedder *embedder, uint32_t table, size_t field)
{
    if (embedder->object.sections.items[table].size)
        add_relocation(embedder, IMAGE, field, R_X86_64_PC64, table, field);
}

static void add_kernels(struct embedder *embedder, struct pim_kernel *records,
                        const uint32_t *names)
{
    for (size_t i = 0; i < embedder->embedding->kernels.count; i++) {
        struct global *kernel = embedder->embedding->kernels.items[i];
        const struct destination entry = destination_of_global(kernel);
        const size_t offset = i * sizeof *records;
        records[i] = (struct pim_kernel){PIM_KERNEL_MAGIC, PIM_IMAGE_VERSION,
                                         .entry = (uint32_t)(entry.piece->offset + entry.value),
                                         .words = kernel->reach};
        add_relocation(embedder, KERNELS, offset + offsetof(struct pim_kernel, image), R_X86_64_64,
                       IMAGE, 0);
        add_relocation(embedder, KERNELS, offset + offsetof(struct pim_kernel, name), R_X86_64_64,
                       IMAGE, names[i]);
        add_global(embedder, kernel,
                   (struct device_symbol){.section = KERNELS,
                                          .value = offset,
                                          .size = sizeof *records,
                                          .binding = STB_GLOBAL,
                                          .type = STT_OBJECT});
    }
}

/* Weakness has been settled, and what is defined here must beat the stand-ins. */
static void add_data_symbols(struct embedder *embedder, const struct unit *unit)
{
    for (uint32_t i = 0; i < unit->object->symbols.count; i++) {
        const struct device_symbol *symbol = &unit->object->symbols.items[i];
        const struct destination to = destination_of(unit, i);
        if (to.kind != TO_DATA || !to.piece->is_live || symbol->type == STT_SECTION)
            continue;
        const struct device_symbol placed = {.name = symbol->name,
                                             .section = FIRST_OUTPUT + to.piece->output->index,
                                             .value = to.piece->offset + to.value,
                                             .size = symbol->size,
                                             .binding = to.global ? STB_GLOBAL : STB_LOCAL,
                                             .type = STT_OBJECT};
        if (!to.global)
            VECTOR_PUSH(embedder->arena, &embedder->object.symbols, placed);
        else if (to.global->symbol == symbol)
            add_global(embedder, to.global, placed);
    }
}

static void add_pointer(struct embedder *embedder, uint32_t section, uint64_t offset,
                        const struct pointer *pointer)
{
    static const uint16_t types[] = {
        [1] = R_X86_64_8, [2] = R_X86_64_16, [4] = R_X86_64_32, [8] = R_X86_64_64};
    const struct destination *to = &pointer->to;
    uint64_t addend = (uint64_t)pointer->addend;
    uint32_t symbol = 0;
    if (to->global) {
        const uint8_t binding = to->global->is_required ? STB_GLOBAL : STB_WEAK;
        symbol =
            add_global(embedder, to->global,
                       (struct device_symbol){.section = DEVICE_UNDEFINED, .binding = binding});
    } else {
        symbol = FIRST_OUTPUT + to->piece->output->index;
        addend += to->piece->offset + to->value;
    }
    add_relocation(embedder, section, offset, types[pointer->bytes], symbol, addend);
}

static void add_pointers(struct embedder *embedder, uint64_t *addresses)
{
    const struct embedding *embedding = embedder->embedding;
    for (size_t i = 0; i < embedding->slots.count; i++) {
        const struct pointer *slot = &embedding->slots.items[i];
        if (destination_is_known(&slot->to))
            addresses[i] = (uint64_t)destination_value(&slot->to, slot->addend);
        else
            add_pointer(embedder, ADDRESSES, i * sizeof *addresses, slot);
    }
    VECTOR_EACH(pointer, &embedding->pointers)
        add_pointer(embedder, FIRST_OUTPUT + pointer->output->index, pointer->offset, pointer);
}

static void add_output(struct embedder *embedder, const struct output *output)
{
    struct device_section section =
        plain(output->name, SHF_ALLOC | (output->is_writable ? SHF_WRITE : 0), output->alignment,
              output->size);
    section.type = output->has_contents ? SHT_PROGBITS : SHT_NOBITS;
    /* The device's garbage is gone, and what remains may have been asked for by a flag. */
    section.flags |= output->size ? SHF_GNU_RETAIN : 0;
    add_section(embedder, section, output->bytes);
}

bool embedding_write(struct program *program, const struct embedding *embedding, const char *path)
{
    struct arena *arena = program->arena;
    const struct device_object *first = embedding->first->object;
    struct embedder embedder = {arena,
                                embedding,
                                {path, EM_X86_64, first->isa, .revision = first->revision},
                                {.arena = arena}};
    uint32_t *names = ARENA_NEW(arena, uint32_t, embedding->kernels.count);
    const struct text image = tables_build(arena, embedding, names);
    const uint64_t relro = SHF_ALLOC | SHF_WRITE, pointer_bytes = sizeof(uint64_t);

    add_section(&embedder, plain(PIM_IMAGE_SECTION, SHF_ALLOC, PIM_IMAGE_ALIGNMENT, image.length),
                image.bytes);
    add_note(&embedder);
    struct pim_kernel *kernels = add_section(&embedder,
                                             plain(".data.rel.ro.pim.kernels", relro, pointer_bytes,
                                                   embedding->kernels.count * sizeof *kernels),
                                             NULL);
    uint64_t *addresses = add_section(&embedder,
                                      plain(".data.rel.ro.pim.addresses", relro, pointer_bytes,
                                            embedding->slots.count * pointer_bytes),
                                      NULL);
    add_section(&embedder, plain(".note.GNU-stack", 0, 1, 0), NULL);
    VECTOR_EACH(output, &embedding->outputs)
        add_output(&embedder, *output);
    /* Else GNU ld would list the local symbols under the temporary file's name. */
    VECTOR_PUSH(arena, &embedder.object.symbols,
                (struct device_symbol){embedding->isa_name, DEVICE_ABSOLUTE, .type = STT_FILE});

    link_header_to(&embedder, KERNELS, offsetof(struct pim_image, kernels));
    link_header_to(&embedder, ADDRESSES, offsetof(struct pim_image, addresses));
    add_kernels(&embedder, kernels, names);
    VECTOR_EACH(unit, &program->units)
        if ((*unit)->embedding == embedding)
            add_data_symbols(&embedder, *unit);
    add_pointers(&embedder, addresses);

    struct file file;
    return device_write(arena, &embedder.object, &file, program->diag) &&
           file_write(path, file.bytes, file.length, program->diag);
}
