/* Static arrays are moved by a linker script, and no object is rewritten.

   A section must move whole, since a reference to a local array is only an offset in
   its section, which may lie outside the array: a[i - 1] looks like the end of a's
   neighbour. So each section is padded to place its largest array. But where all
   references go by name, as they do to a common symbol, the script defines each
   name anew, in zeros of its own. */

#include "config.h"

#include "ld/placement.h"

#include "sim/place/turns.h"
#include "support/map.h"

#include <inttypes.h>
#include <sys/param.h>

enum { LINE_BYTES = 64 };

/* A global name, over all the files that define it. */
struct name {
    const char *text;
    uint64_t bytes, alignment;
    size_t definitions, own_definitions; /* all but common ones; those that may be moved */
    bool is_movable;
};

struct survey {
    struct arena *arena;
    const struct request *request;
    struct turns turns;
    uint64_t placed_count;
    struct map names;
    VECTOR(struct name *) arrays;
    struct text data, zeros; /* the script's statements */
    bool has_libc_malloc, has_other_allocator;
    bool is_partial; /* some file's definitions are unknown */
};

struct symbol {
    GElf_Sym entry;
    const char *name;
};

/* One file of the link. */
struct source {
    const struct image *image;
    const struct traced_file *file;
    VECTOR(struct symbol) symbols;
    bool is_named; /* on the command line, so it is linked whatever it defines */
};

/* A script has no escapes, and takes these characters for wildcards. */
static bool is_quotable(const char *name)
{
    return *name && !strpbrk(name, "\"*?[]\\:\n");
}

static bool is_large_array(const struct survey *survey, const GElf_Sym *symbol)
{
    return GELF_ST_TYPE(symbol->st_info) == STT_OBJECT &&
           symbol->st_size >= survey->turns.least_bytes;
}

static struct name *find_name(struct survey *survey, const char *text)
{
    void **slot = map_slot(&survey->names, text, strlen(text));
    if (!*slot)
        *slot = ARENA_NEW(survey->arena, struct name, 1);
    return *slot;
}

static void offer_name(struct survey *survey, const struct symbol *symbol, uint64_t alignment)
{
    struct name *name = find_name(survey, symbol->name);
    name->alignment = MAX(name->alignment, alignment);
    if (name->is_movable)
        return;
    name->is_movable = true;
    name->text = arena_strdup(survey->arena, symbol->name);
    VECTOR_PUSH(survey->arena, &survey->arrays, name);
}

static void note_allocator(struct survey *survey, const struct source *source, const char *name)
{
    const char *wrapped = skip_prefix(name, "__wrap_");
    if (!is_word_of(PLACED_ALLOCATORS " free", wrapped ? wrapped : name))
        return;
    if (source->file->member && has_suffix(source->file->path, "/libc.a"))
        survey->has_libc_malloc = true;
    else
        survey->has_other_allocator = true;
}

static void note_global(struct survey *survey, const struct source *source,
                        const struct symbol *symbol)
{
    const GElf_Sym *entry = &symbol->entry;
    note_allocator(survey, source, symbol->name);
    struct name *name = find_name(survey, symbol->name);
    name->bytes = MAX(name->bytes, entry->st_size);
    if (entry->st_shndx != SHN_COMMON) {
        name->definitions++;
        return;
    }
    name->alignment = MAX(name->alignment, entry->st_value);
    if (source->is_named && is_large_array(survey, entry) && is_quotable(symbol->name))
        offer_name(survey, symbol, entry->st_value);
}

/* Does anything but debug information reach section NUMBER without a global name? */
static bool has_local_reference(const struct source *source, size_t number)
{
    for (struct image_section section = {0}; image_next_section(source->image, &section);) {
        if (section.header.sh_type != SHT_RELA || skip_prefix(section.name, ".rela.debug"))
            continue;
        Elf_Data *data = elf_getdata(section.section, NULL);
        GElf_Rela relocation;
        for (int i = 0; gelf_getrela(data, i, &relocation); i++) {
            const size_t index = GELF_R_SYM(relocation.r_info);
            if (index >= source->symbols.count)
                return true;
            const GElf_Sym *entry = &source->symbols.items[index].entry;
            if (entry->st_shndx == number && GELF_ST_BIND(entry->st_info) == STB_LOCAL)
                return true;
        }
    }
    return false;
}

/* An alias would be left behind, and so would a bare label that marks the array's end. */
static bool stands_alone(const struct source *source, const struct symbol *array)
{
    const GElf_Sym *own = &array->entry;
    VECTOR_EACH(symbol, &source->symbols) {
        const GElf_Sym *other = &symbol->entry;
        if (symbol != array && other->st_shndx == own->st_shndx &&
            GELF_ST_TYPE(other->st_info) != STT_SECTION &&
            (!other->st_size || (other->st_value < own->st_value + own->st_size &&
                                 own->st_value < other->st_value + other->st_size)))
            return false;
    }
    return GELF_ST_BIND(own->st_info) == STB_GLOBAL && is_quotable(array->name);
}

/* Arrays in one vault share a set of the host's first cache too, so once they fill its ways
   the next ones start a block further on. */
static uint64_t next_start(struct survey *survey)
{
    const struct pim_machine *machine = &survey->request->target.machine;
    const uint64_t count = survey->placed_count++;
    /* These turns count down, away from the heap's. */
    return turn_offset(&survey->turns, ~count) +
           count / machine->host.l1.ways * MAX(machine->block_bytes, LINE_BYTES);
}

/* Pads so that the byte OFFSET further on has the next turn. */
static void take_turn(struct survey *survey, struct text *script, uint64_t offset)
{
    const struct turns *turns = &survey->turns;
    const uint64_t start = (next_start(survey) - offset) & (turns->period - 1);
    text_printf(script, "    . = ALIGN(%" PRIu64 ") + %" PRIu64 ";\n", turns->period, start);
}

static void move_section(struct survey *survey, const struct source *source,
                         const struct image_section *section, const GElf_Sym *array)
{
    const struct traced_file *file = source->file;
    const uint64_t alignment = MAX(section->header.sh_addralign, 1);
    if (array->st_value % alignment || !is_quotable(file->path) ||
        (file->member && !is_quotable(file->member)) || !is_quotable(section->name))
        return;
    struct text *script = section->header.sh_type == SHT_NOBITS ? &survey->zeros : &survey->data;
    take_turn(survey, script, array->st_value);
    text_printf(script, "    \"%s%s%s\"(\"%s\")\n", file->path, file->member ? ":" : "",
                file->member ? file->member : "", section->name);
}

static bool is_plain_data(const struct image_section *section)
{
    const char *rest =
        skip_prefix(section->name, section->header.sh_type == SHT_NOBITS ? ".bss" : ".data");
    return rest && (!*rest || *rest == '.') && !skip_prefix(rest, ".rel.ro");
}

static void survey_section(struct survey *survey, const struct source *source,
                           const struct image_section *section)
{
    const size_t number = elf_ndxscn(section->section);
    if (section->header.sh_size < survey->turns.least_bytes || number >= SHN_LORESERVE ||
        !is_plain_data(section))
        return;
    VECTOR(const struct symbol *) arrays = {0};
    const GElf_Sym *largest = NULL;
    bool goes_by_name = section->header.sh_type == SHT_NOBITS && source->is_named &&
                        !(section->header.sh_flags & SHF_GROUP) && !survey->request->shared;
    VECTOR_EACH(symbol, &source->symbols) {
        if (symbol->entry.st_shndx != number || !is_large_array(survey, &symbol->entry))
            continue;
        VECTOR_PUSH(survey->arena, &arrays, symbol);
        goes_by_name = goes_by_name && stands_alone(source, symbol);
        if (!largest || symbol->entry.st_size > largest->st_size)
            largest = &symbol->entry;
    }
    if (arrays.count > 1 && goes_by_name && !has_local_reference(source, number)) {
        VECTOR_EACH(array, &arrays) {
            find_name(survey, (*array)->name)->own_definitions++;
            offer_name(survey, *array, section->header.sh_addralign);
        }
    } else if (largest) {
        move_section(survey, source, section, largest);
    }
}

static bool is_named(const struct request *request, const struct traced_file *file)
{
    VECTOR_EACH(path, &request->files)
        if (!file->member && strcmp(*path, file->path) == 0)
            return true;
    return false;
}

static void survey_file(const struct image *image, const struct traced_file *file, void *data)
{
    struct survey *survey = data;
    if (!image) {
        survey->is_partial = true;
        return;
    }
    const bool is_object = image->header.e_type == ET_REL;
    struct source source = {image, file, .is_named = is_object && is_named(survey->request, file)};
    struct image_symbols table = image_symbols(image, is_object ? SHT_SYMTAB : SHT_DYNSYM);
    for (uint32_t i = 0; image_read_symbol(&table, i); i++)
        VECTOR_PUSH(survey->arena, &source.symbols, (struct symbol){table.symbol, table.name});
    VECTOR_EACH(symbol, &source.symbols)
        if (symbol->entry.st_shndx != SHN_UNDEF && GELF_ST_BIND(symbol->entry.st_info) != STB_LOCAL)
            note_global(survey, &source, symbol);
    if (!is_object || has_suffix(file->path, "/libpimsim.a"))
        return;
    for (struct image_section section = {0}; image_next_section(image, &section);) {
        survey->is_partial |= skip_prefix(section.name, ".gnu.lto_") != NULL;
        survey_section(survey, &source, &section);
    }
}

/* A shared library's names may be copied or preempted, which takes their true definitions. */
static void define_names(struct survey *survey)
{
    if (survey->is_partial || survey->request->shared)
        return;
    VECTOR_EACH(array, &survey->arrays) {
        const struct name *name = *array;
        if (name->definitions > MIN(name->own_definitions, 1) ||
            name->alignment > survey->turns.step)
            continue;
        take_turn(survey, &survey->zeros, 0);
        text_printf(&survey->zeros,
                    "    . = ALIGN(%" PRIu64 ");\n    \"%s\" = .;\n    . += %" PRIu64 ";\n",
                    MAX(name->alignment, 1), name->text, name->bytes);
    }
}

/* The alignment reaches the program's headers, so that the loader keeps vault 0 too. */
static void add_output_section(struct text *script, const char *name, const char *type,
                               const struct text *statements, uint64_t alignment)
{
    if (statements->length)
        text_printf(script,
                    "SECTIONS {\n  .pim%s %s: ALIGN(%" PRIu64 ") {\n%s  }\n} INSERT AFTER %s;\n",
                    name, type, alignment, text_string(statements), name);
}

struct placement placement_plan(struct arena *arena, const struct request *request,
                                const struct trace *trace)
{
    const struct pim_machine *machine = &request->target.machine;
    struct survey survey = {arena,
                            request,
                            turns_for(machine->block_bytes, machine->vaults, machine->banks),
                            .names.arena = arena,
                            .data.arena = arena,
                            .zeros.arena = arena};
    inputs_visit(arena, trace, survey_file, &survey);
    define_names(&survey);

    struct text script = {.arena = arena};
    add_output_section(&script, ".data", "", &survey.data, survey.turns.step);
    add_output_section(&script, ".bss", "(NOLOAD) ", &survey.zeros, survey.turns.step);
    return (struct placement){survey.has_libc_malloc && !survey.has_other_allocator &&
                                  !survey.is_partial,
                              script.length && !request->lays_out ? text_string(&script) : NULL};
}
