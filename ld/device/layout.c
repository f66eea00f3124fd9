/* Which sections stay, and where each goes. Code is one run of words for each ISA, in the
   order of the link. Data is merged by name into sections for the host's linker to place. */

#include "config.h"

#include "ld/device/program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_CODE_BYTES = 1 << 30 };

/* No x86-64 address space holds more. */
#define MAX_DATA_BYTES (UINT64_C(1) << 47)

typedef VECTOR(struct piece *) piece_list;

static bool may_be_linked(const struct piece *piece)
{
    return piece->section->flags & SHF_ALLOC && !piece->kept_copy;
}

bool piece_is_collected(const struct piece *piece)
{
    return may_be_linked(piece) && !piece->is_live && piece->section->size;
}

/* The host may find a section that is named like a variable by __start_NAME. */
bool section_is_root(const struct device_section *section)
{
    return section->flags & SHF_GNU_RETAIN ||
           (!strchr(section->name, '.') && !(section->flags & SHF_EXECINSTR));
}

static void mark(struct program *program, struct piece *piece, piece_list *pending)
{
    if (!piece || piece->is_live || !may_be_linked(piece))
        return;
    piece->is_live = true;
    VECTOR_PUSH(program->arena, pending, piece);
}

void program_mark(struct program *program, bool collects)
{
    piece_list pending = {0};
    VECTOR_EACH(unit, &program->units)
        EACH_PIECE(piece, *unit)
            if (!collects || section_is_root(piece->section))
                mark(program, piece, &pending);
    VECTOR_EACH(global, &program->globals)
        if ((*global)->is_root)
            mark(program, destination_of_global(*global).piece, &pending);
    while (collects && pending.count) {
        const struct piece *piece = pending.items[--pending.count];
        VECTOR_EACH(relocation, &piece->section->relocations)
            mark(program, destination_of(piece->unit, relocation->symbol).piece, &pending);
    }
}

static bool is_named(const char *name, const char *stem)
{
    const char *rest = skip_prefix(name, stem);
    return rest && (!*rest || *rest == '.');
}

/* Constants that hold addresses must be written once, by the loader. */
static const char *output_name(const struct device_section *section)
{
    static const char *const stems[] = {".data.rel.ro", ".data", ".rodata", ".bss"};
    if (is_named(section->name, ".rodata") && section->relocations.count)
        return stems[0];
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (is_named(section->name, stems[i]))
            return stems[i];
    return section->name;
}

static struct output *output_named(struct program *program, struct embedding *embedding,
                                   const char *name)
{
    VECTOR_EACH(output, &embedding->outputs)
        if (strcmp((*output)->name, name) == 0)
            return *output;
    struct output *output = ARENA_NEW(program->arena, struct output, 1);
    *output = (struct output){name, (uint32_t)embedding->outputs.count, .alignment = 1};
    VECTOR_PUSH(program->arena, &embedding->outputs, output);
    return output;
}

static const char *place_data(struct program *program, struct piece *piece)
{
    const struct device_section *section = piece->section;
    if (section->size > MAX_DATA_BYTES || section->alignment > MAX_CODE_BYTES)
        return "is too large, or aligned too far";
    if (is_named(section->name, ".ctors") || is_named(section->name, ".dtors"))
        return "is a list of functions for the host to call, which a device cannot have";
    struct output *output = output_named(program, piece->unit->embedding, output_name(section));
    piece->output = output;
    piece->offset = roundup(output->size, MAX(section->alignment, 1));
    output->size = piece->offset + section->size;
    output->alignment = MAX(output->alignment, section->alignment);
    output->has_contents |= section->type != SHT_NOBITS;
    output->is_writable |= section->flags & SHF_WRITE || section->relocations.count;
    VECTOR_PUSH(program->arena, &output->pieces, piece);
    return output->size > (output->has_contents ? INT32_MAX : MAX_DATA_BYTES)
               ? "makes the device's data too large"
               : NULL;
}

/* The first boundary between words, from OFFSET on, that has this ALIGNMENT. */
static uint64_t align_code(uint64_t offset, uint64_t alignment, uint64_t word_bytes)
{
    const uint64_t word_alignment = word_bytes & -word_bytes;
    return roundup(offset, word_bytes * MAX(alignment / word_alignment, 1));
}

static const char *place_code(struct program *program, struct piece *piece)
{
    struct embedding *embedding = piece->unit->embedding;
    const uint64_t size = piece->section->size;
    if (size % embedding->isa->word_bytes || !piece->section->bytes)
        return "holds code, but not a whole number of words";
    if (piece->section->alignment > MAX_CODE_BYTES)
        return "is aligned too far";
    piece->offset =
        align_code(embedding->code_bytes, piece->section->alignment, embedding->isa->word_bytes);
    if (piece->offset + size > MAX_CODE_BYTES)
        return "makes the device's code too large";
    embedding->code_bytes = piece->offset + size;
    VECTOR_PUSH(program->arena, &embedding->code, piece);
    return NULL;
}

static void place(struct program *program, struct piece *piece)
{
    const struct device_section *section = piece->section;
    const char *fault = section->flags & SHF_TLS ? "is thread-local, which device data cannot be"
                        : section->type != SHT_PROGBITS && section->type != SHT_NOBITS
                            ? "is of a type that a device link does not take"
                        : piece_is_code(piece) ? place_code(program, piece)
                                               : place_data(program, piece);
    if (fault)
        diag_error(program->diag, "section '%s' of '%s' %s", section->name,
                   piece->unit->object->name, fault);
}

/* Code has addresses of its own, which mean nothing to a load. */
static void check_for_data_in_code(struct program *program, const struct unit *unit)
{
    VECTOR_EACH(symbol, &unit->object->symbols) {
        if (symbol->type != STT_OBJECT || symbol->section >= DEVICE_COMMON)
            continue;
        const struct piece *piece = &unit->pieces[symbol->section];
        if (piece->is_live && piece_is_code(piece))
            diag_error(program->diag,
                       "'%s' has the variable '%s' in '%s', a section of code, which no load can "
                       "reach; put it in a data section",
                       unit->object->name, symbol->name, piece->section->name);
    }
}

static void copy_piece(uint8_t *bytes, const struct piece *piece)
{
    if (piece->section->bytes)
        memcpy(bytes + piece->offset, piece->section->bytes, piece->section->size);
}

static void copy_contents(struct program *program, struct embedding *embedding)
{
    embedding->words = arena_alloc(program->arena, embedding->code_bytes, 1);
    VECTOR_EACH(piece, &embedding->code)
        copy_piece(embedding->words, *piece);
    VECTOR_EACH(each, &embedding->outputs) {
        struct output *output = *each;
        if (!output->has_contents)
            continue;
        output->bytes = arena_alloc(program->arena, output->size, 1);
        VECTOR_EACH(piece, &output->pieces)
            copy_piece(output->bytes, *piece);
    }
}

static void add_kernel(struct program *program, struct global *global)
{
    const struct destination to = destination_of_global(global);
    if (to.kind != TO_CODE || !to.piece->is_live)
        return;
    struct embedding *embedding = global->unit->embedding;
    if (to.value < to.piece->section->size && to.value % embedding->isa->word_bytes == 0)
        VECTOR_PUSH(program->arena, &embedding->kernels, global);
    else if (global->host_user)
        diag_error(program->diag, "'%s' takes '%s' for a kernel, but in '%s' it is at no word",
                   global->host_user, global->name, global->unit->object->name);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(struct global *const *)a)->name, (*(struct global *const *)b)->name);
}

void program_lay_out(struct program *program)
{
    VECTOR_EACH(unit, &program->units) {
        check_for_data_in_code(program, *unit);
        EACH_PIECE(piece, *unit)
            if (piece->is_live)
                place(program, piece);
    }
    if (program->diag->errors)
        return;
    VECTOR_EACH(global, &program->globals)
        add_kernel(program, *global);
    VECTOR_EACH(each, &program->embeddings) {
        struct embedding *embedding = *each;
        copy_contents(program, embedding);
        if (embedding->kernels.count)
            qsort((void *)embedding->kernels.items, embedding->kernels.count,
                  sizeof(struct global *), by_name);
    }
}
