/* Everything but the instructions. A relocation of data becomes the one that the
   description declares for its size. Those of DWARF are applied here, with every
   section at address 0, since no stock tool could apply a device's. */

#include "config.h"

#include "libasm/device/steps.h"

#include <string.h>

struct shape {
    uint8_t bytes; /* 0 for what only the host has, such as @GOTPCREL */
    bool is_relative;
};

static struct shape shape_of(const struct device_relocation *relocation)
{
    static const struct shape shapes[] = {
        [R_X86_64_64] = {8},         [R_X86_64_32] = {4},         [R_X86_64_32S] = {4},
        [R_X86_64_16] = {2},         [R_X86_64_8] = {1},          [R_X86_64_PC64] = {8, true},
        [R_X86_64_PC32] = {4, true}, [R_X86_64_PC16] = {2, true}, [R_X86_64_PC8] = {1, true}};
    return relocation->type < COUNT_OF(shapes) ? shapes[relocation->type] : (struct shape){0};
}

/* 0 if the description declares none. */
static uint16_t data_relocation(const struct pim_isa *isa, struct shape shape)
{
    for (size_t i = 0; i < isa->type_count && shape.bytes; i++)
        if (isa->types[i]->data_bytes == shape.bytes &&
            isa->types[i]->pc_relative == shape.is_relative)
            return (uint16_t)isa->types[i]->relocation;
    return 0;
}

static bool is_dropped(const struct device_section *section)
{
    return is_word_of(VALUES_SECTION " " MARKS_SECTION " .note.GNU-stack .note.gnu.property",
                      section->name);
}

static bool is_dwarf(const struct device_section *section)
{
    return !(section->flags & SHF_ALLOC) && skip_prefix(section->name, ".debug");
}

static bool can_carry(const struct job *job, const struct device_section *section,
                      const struct device_relocation *relocation)
{
    const struct shape shape = shape_of(relocation);
    return is_dropped(section) ||
           (shape.bytes && shape.bytes <= section->size - relocation->offset &&
            (is_dwarf(section) || data_relocation(job->device->program.isa, shape)));
}

/* Why a device cannot have SYMBOL, or NULL. A thread-local section has its own error. */
static const char *symbol_fault(const struct device_symbol *symbol)
{
    if (symbol->type == STT_GNU_IFUNC)
        return "is an indirect function, which device code cannot be";
    return symbol->type == STT_TLS && symbol->section >= DEVICE_COMMON
               ? "is thread-local, which device data cannot be"
               : NULL;
}

bool convert_is_possible(const struct job *job)
{
    VECTOR_EACH(symbol, &job->device->program.object.symbols)
        if (symbol_fault(symbol))
            return false;
    VECTOR_EACH(section, &job->device->program.object.sections) {
        if (section->flags & SHF_TLS)
            return false;
        VECTOR_EACH(relocation, &section->relocations)
            if (!can_carry(job, section, relocation))
                return false;
    }
    return true;
}

/* The last directive that was reached at, or nearest before, OFFSET in SECTION. */
static struct instance directive_at(const struct job *job, const struct device_section *section,
                                    uint64_t offset)
{
    const struct device_object *object = &job->device->program.object;
    const struct device_section *marks = fill_find_section(object, MARKS_SECTION);
    const uint32_t index = (uint32_t)(section - object->sections.items);
    struct instance found = {0};
    uint64_t mark[3], best = 0;
    for (uint64_t at = 0; marks && at + sizeof mark <= marks->size; at += sizeof mark) {
        const struct value address = fill_value_at(object, marks, at);
        if (!address.symbol || address.symbol->section != index)
            continue;
        memcpy(mark, marks->bytes + at, sizeof mark);
        const uint64_t start = address.symbol->value + (uint64_t)address.number;
        struct unit *unit = mark[1] < job->units.count ? job->units.items[mark[1]] : NULL;
        if (start <= offset && start >= best && unit && mark[2] < unit->source.statements.count) {
            found.position = (struct position){unit, &unit->source.statements.items[mark[2]]};
            best = start;
        }
    }
    return found;
}

/* Where the directive names SYMBOL, or else where its operands start. */
static size_t column_of(const struct job *job, struct position position, const char *symbol)
{
    if (!position.unit)
        return 0;
    const char *operands = source_operands(job->arena, &position.unit->source, position.statement);
    const size_t start = position.statement->end - position.statement->start - strlen(operands);
    const char *word = NULL;
    size_t length = 0;
    for (const char *at = operands; source_next_word(&at, &word, &length);)
        if (length == strlen(symbol) && memcmp(word, symbol, length) == 0)
            return start + (size_t)(word - operands);
    return start;
}

static void explain_relocation(struct job *job, const struct device_section *section,
                               const struct device_relocation *relocation)
{
    const struct device_program *program = &job->device->program;
    const struct instance directive = directive_at(job, section, relocation->offset);
    const size_t column =
        column_of(job, directive.position, program->object.symbols.items[relocation->symbol].name);
    const struct shape shape = shape_of(relocation);
    const bool has_pointers = data_relocation(program->isa, (struct shape){sizeof(uint64_t)});
    if (!shape.bytes)
        job_error(job, &directive, column, "%s has no relocation for this expression",
                  program->isa->name);
    else
        job_error(job, &directive, column, "%s has no relocation for %s in %u byte%s%s",
                  program->isa->name, shape.is_relative ? "a distance" : "an address", shape.bytes,
                  plural(shape.bytes), has_pointers ? "; a .quad can hold an address" : "");
}

void convert_explain(struct job *job)
{
    VECTOR_EACH(symbol, &job->device->program.object.symbols)
        if (symbol_fault(symbol))
            job_error(job, NULL, 0, "'%s' in '%s' %s", symbol->name,
                      job->units.items[0]->source.file.name, symbol_fault(symbol));
    VECTOR_EACH(section, &job->device->program.object.sections) {
        if (section->flags & SHF_TLS) {
            const struct instance directive = directive_at(job, section, 0);
            job_error(job, &directive, 0, "%s is thread-local, which device data cannot be",
                      section->name);
        }
        VECTOR_EACH(relocation, &section->relocations)
            if (!can_carry(job, section, relocation))
                explain_relocation(job, section, relocation);
    }
}

static void apply(const struct device_object *object, const struct device_section *section,
                  const struct device_relocation *relocation)
{
    const struct shape shape = shape_of(relocation);
    const uint64_t value = object->symbols.items[relocation->symbol].value +
                           (uint64_t)relocation->addend -
                           (shape.is_relative ? relocation->offset : 0);
    memcpy((uint8_t *)section->bytes + relocation->offset, &value, shape.bytes);
}

void convert_data(struct job *job)
{
    struct device_program *program = &job->device->program;
    VECTOR_EACH(section, &program->object.sections) {
        if (is_dropped(section))
            continue;
        VECTOR_EACH(relocation, &section->relocations) {
            if (is_dwarf(section) && can_carry(job, section, relocation))
                apply(&program->object, section, relocation);
            relocation->type = data_relocation(program->isa, shape_of(relocation));
        }
        if (is_dwarf(section))
            section->relocations.count = 0;
    }
}

/* Returns each section's new index, or DEVICE_UNDEFINED. */
static const uint32_t *drop_sections(struct arena *arena, struct device_object *object)
{
    uint32_t *indices = ARENA_NEW(arena, uint32_t, object->sections.count), kept = 0;
    for (size_t i = 0; i < object->sections.count; i++) {
        indices[i] = is_dropped(&object->sections.items[i]) ? DEVICE_UNDEFINED : kept;
        if (indices[i] == kept)
            object->sections.items[kept++] = object->sections.items[i];
    }
    object->sections.count = kept;
    return indices;
}

/* Our labels, and symbols with no name of their own, stay only where a relocation needs them. */
static void drop_symbols(struct arena *arena, struct device_object *object,
                         const uint32_t *sections)
{
    bool *is_used = ARENA_NEW(arena, bool, object->symbols.count);
    uint32_t *indices = ARENA_NEW(arena, uint32_t, object->symbols.count), kept = 0;
    VECTOR_EACH(section, &object->sections)
        VECTOR_EACH(relocation, &section->relocations)
            is_used[relocation->symbol] = true;
    for (size_t i = 0; i < object->symbols.count; i++) {
        struct device_symbol symbol = object->symbols.items[i];
        if (!is_used[i] &&
            (symbol.type == STT_SECTION || strcmp(symbol.name, DEVICE_ZERO_NAME) == 0 ||
             skip_prefix(symbol.name, LABEL_PREFIX)))
            continue;
        if (symbol.section < DEVICE_COMMON)
            symbol.section = sections[symbol.section];
        object->symbols.items[indices[i] = kept++] = symbol;
    }
    object->symbols.count = kept;
    VECTOR_EACH(section, &object->sections)
        VECTOR_EACH(relocation, &section->relocations)
            relocation->symbol = indices[relocation->symbol];
}

void convert_finish(struct job *job)
{
    struct device_program *program = &job->device->program;
    struct device_object *object = &program->object;
    const uint32_t *sections = drop_sections(job->arena, object);
    drop_symbols(job->arena, object, sections);
    VECTOR_EACH(instruction, &program->instructions)
        (*instruction)->section = sections[(*instruction)->section];

    const uint64_t word_alignment = device_word_bytes(job) & -device_word_bytes(job);
    VECTOR_EACH(section, &object->sections) {
        section->flags &= ~(uint64_t)SHF_LINK_ORDER;
        if (section->flags & SHF_EXECINSTR && section->alignment < word_alignment)
            section->alignment = word_alignment;
    }
    device_sort(object);

    const struct description *description = target_description(job->options->target, program->isa);
    object->description = description ? description_record(job->arena, description) : NULL;
    object->machine = program->isa->elf_machine;
    object->isa = program->isa->name;
    object->revision = program->isa->revision;
}
