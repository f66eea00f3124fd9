/* A survey assembles the source with a label before each of the host's
   statements, and reads the answers off the object: the labels tie bytes to statements,
   Zydis cuts the code into instructions, and relocations name what they use. */

#include "config.h"

#include "libasm/surveyor.h"

#include <ctype.h>
#include <stdlib.h>

static int compare_marks(const void *left, const void *right)
{
    const struct mark *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    return a->index < b->index ? -1 : a->index > b->index;
}

void marks_sort(mark_list *marks)
{
    size_t sorted = 1;
    while (sorted < marks->count &&
           compare_marks(&marks->items[sorted - 1], &marks->items[sorted]) <= 0)
        sorted++;
    if (sorted < marks->count)
        qsort(marks->items, marks->count, sizeof(struct mark), compare_marks);
}

size_t marks_up_to(const mark_list *marks, int64_t offset)
{
    size_t low = 0, high = marks->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if ((int64_t)marks->items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* GNU as gives a numeric label a name with a control character in it. */
static const char *writable_name(struct arena *arena, const char *name)
{
    bool plain = !isdigit((unsigned char)*name);
    for (const char *at = name; *at; at++) {
        if (iscntrl((unsigned char)*at))
            return NULL;
        plain &= source_is_name_byte(*at);
    }
    if (plain)
        return *name ? name : NULL;
    struct text quoted = {.arena = arena};
    source_put_quoted(&quoted, name);
    return quoted.bytes;
}

static void place_own_label(struct surveyor *surveyor, const char *name, size_t section,
                            uint64_t offset)
{
    const char *statement = skip_prefix(name, STATEMENT_LABEL_PREFIX);
    const size_t index = statement ? strtoul(statement, NULL, 10) : SIZE_MAX;
    if (index < surveyor->survey->source.statements.count)
        surveyor->survey->positions[index] = (struct survey_position){section, offset};

    struct hook hook;
    if (surveyor->object.sections[section].header->sh_flags & SHF_EXECINSTR &&
        hook_read_label(&surveyor->job, name, &hook)) {
        VECTOR_PUSH(surveyor->job.arena, &surveyor->marks[section].hooks,
                    {offset, 0, surveyor->hooks.count});
        VECTOR_PUSH(surveyor->job.arena, &surveyor->hooks, hook);
    }
}

/* Labels are what GNU as spends a survey on, and a site's place is known without one. */
static void place_sites(struct surveyor *surveyor)
{
    const struct job *job = &surveyor->job;
    for (size_t i = 0; i < job->instances.count; i++) {
        const struct site_place place = job->site_places[i];
        const struct instance *instance = &job->instances.items[i];
        VECTOR_PUSH(job->arena, &surveyor->marks[place.section].sites, {place.offset, 0, i});
        if (!instance->dispatched)
            surveyor->survey->positions[instance->use - surveyor->survey->source.statements.items] =
                (struct survey_position){place.section, place.offset};
    }
}

static void read_symbols(struct surveyor *surveyor)
{
    struct arena *arena = surveyor->job.arena;
    const struct object *object = &surveyor->object;
    struct survey *survey = surveyor->survey;
    surveyor->symbols = ARENA_NEW(arena, const struct survey_symbol *, object->symbol_count);
    survey->symbols.items = ARENA_NEW(arena, struct survey_symbol, object->symbol_count);
    survey->symbols.capacity = object->symbol_count;
    for (size_t i = 0; i < object->symbol_count; i++) {
        const Elf64_Sym *symbol = &object->symbols[i];
        const char *name = object_symbol_name(object, i);
        const size_t section = object_symbol_section(object, i), index = survey->symbols.count;
        const unsigned type = ELF64_ST_TYPE(symbol->st_info);
        if (section && skip_prefix(name, LABEL_PREFIX)) {
            place_own_label(surveyor, name, section, symbol->st_value);
            continue;
        }
        if (type == STT_FILE)
            continue;
        const struct survey_symbol read = {
            writable_name(arena, name), section ? section : SURVEY_NONE, symbol->st_value,
            ELF64_ST_BIND(symbol->st_info) == STB_LOCAL, type == STT_FUNC || type == STT_GNU_IFUNC};
        survey->symbols.items[survey->symbols.count++] = read;
        surveyor->symbols[i] = &survey->symbols.items[index];
        if (section)
            VECTOR_PUSH(arena, &surveyor->marks[section].symbols, {read.offset, 0, index});
        /* Of the labels at one offset, the one that names an object sorts last and is used. */
        if (section && read.is_local && read.name)
            VECTOR_PUSH(arena, &surveyor->marks[section].labels,
                        {read.offset, read.offset + symbol->st_size, index});
    }
}

/* The label that a reference to this offset of a section is stated against, or NULL. */
static const struct survey_symbol *label_for(const struct surveyor *surveyor, size_t section,
                                             int64_t offset)
{
    const mark_list *labels = &surveyor->marks[section].labels;
    if (!labels->count)
        return NULL;
    const int64_t first = (int64_t)labels->items[0].offset;
    const size_t count = marks_up_to(labels, offset < first ? first : offset);
    return &surveyor->survey->symbols.items[labels->items[count - 1].index];
}

/* The target of a relocation lies BIAS bytes past its symbol and addend. */
static struct survey_reference restate(const struct surveyor *surveyor, size_t symbol,
                                       int64_t addend, int64_t bias)
{
    const struct object *object = &surveyor->object;
    const struct survey_symbol *own = surveyor->symbols[symbol];
    const struct survey_symbol *label =
        ELF64_ST_TYPE(object->symbols[symbol].st_info) == STT_SECTION
            ? label_for(surveyor, own->section, (int64_t)((uint64_t)addend + (uint64_t)bias))
            : NULL;
    if (!label)
        return (struct survey_reference){.symbol = own, .addend = addend};
    return (struct survey_reference){.symbol = label,
                                     .addend = (int64_t)((uint64_t)addend - label->offset)};
}

/* In code, a relative field counts from its instruction's end. */
static int64_t code_bias(const struct survey_section *section, uint64_t offset)
{
    size_t low = 0, high = section->insns.count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(section->insns.items[middle].offset <= offset ? &low : &high) = middle;
    }
    const struct survey_insn *insn = &section->insns.items[low];
    return insn->kind == SURVEY_HOST ? (int64_t)(insn->offset + insn->length - offset) : 0;
}

/* In a jump table, an entry counts from the table's label and leads straight to another. */
static int64_t table_bias(const struct surveyor *surveyor, size_t section, const Elf64_Rela *entry)
{
    const struct survey_symbol *table = label_for(surveyor, section, (int64_t)entry->r_offset);
    if (!table || table->offset > entry->r_offset)
        return 0;
    const int64_t bias = (int64_t)(table->offset - entry->r_offset);
    return restate(surveyor, ELF64_R_SYM(entry->r_info), entry->r_addend, bias).addend == -bias
               ? bias
               : 0;
}

static int compare_references(const void *left, const void *right)
{
    const struct survey_reference *a = left, *b = right;
    return a->offset < b->offset ? -1 : a->offset > b->offset;
}

static void read_references(const struct surveyor *surveyor, size_t index)
{
    struct survey_section *section = &surveyor->survey->sections.items[index];
    size_t count = 0;
    const Elf64_Rela *entries = object_relocations(&surveyor->object, index, &count);
    section->references.items = ARENA_NEW(surveyor->job.arena, struct survey_reference, count);
    section->references.count = section->references.capacity = count;
    for (size_t i = 0; i < count; i++) {
        const Elf64_Rela *entry = &entries[i];
        const uint32_t type = (uint32_t)ELF64_R_TYPE(entry->r_info);
        int64_t bias = 0;
        if (type == R_X86_64_PC32 || type == R_X86_64_PLT32)
            bias = section->insns.count ? code_bias(section, entry->r_offset)
                                        : table_bias(surveyor, index, entry);
        struct survey_reference *reference = &section->references.items[i];
        *reference = restate(surveyor, ELF64_R_SYM(entry->r_info), entry->r_addend, bias);
        reference->offset = entry->r_offset;
        reference->type = type;
        struct survey_symbol *symbols = surveyor->survey->symbols.items;
        if (type == R_X86_64_64 && section->insns.count && reference->symbol)
            symbols[reference->symbol - symbols].is_far = true;
    }
    if (count)
        qsort(section->references.items, count, sizeof(struct survey_reference),
              compare_references);
}

const struct survey_reference *survey_reference_at(const struct survey_section *section,
                                                   uint64_t offset)
{
    const struct survey_reference key = {.offset = offset};
    return section->references.count
               ? bsearch(&key, section->references.items, section->references.count, sizeof key,
                         compare_references)
               : NULL;
}

static void describe_site(const struct surveyor *surveyor, const struct instance *instance,
                          struct survey_insn *insn)
{
    const struct statement *statements = surveyor->survey->source.statements.items;
    const struct statement *own = instance->position.statement;
    insn->pim = instance->insn;
    insn->pim_order = (size_t)(instance - surveyor->job.instances.items);
    insn->statement = (size_t)(instance->use - statements);
    if (!instance->position.unit->index && own->directive != DIRECTIVE_INCLUDE)
        insn->pim_statement = (size_t)(own - statements);
    if (!instance->symbol)
        return;

    const struct survey_reference target = restate(surveyor, instance->symbol, instance->addend, 0);
    insn->pim_symbol = target.symbol;
    const struct pim_format *format = instance->insn->opcode->format;
    for (size_t i = 0; i < format->operand_count; i++) {
        struct pim_value *value = &instance->insn->values[i];
        if (format->operands[i]->type->kind == PIM_HOST_MEMORY && value->memory.reference) {
            value->expression = target.symbol->name;
            value->memory.displacement += (int32_t)target.addend;
        }
    }
}

static void read_sites(const struct surveyor *surveyor, size_t section)
{
    const struct mark *site = surveyor->marks[section].sites.items;
    VECTOR_EACH(insn, &surveyor->survey->sections.items[section].insns)
        if (insn->kind == SURVEY_PIM)
            describe_site(surveyor, &surveyor->job.instances.items[site++->index], insn);
}

bool surveyor_run(struct surveyor *surveyor)
{
    struct arena *arena = surveyor->job.arena;
    struct survey *survey = surveyor->survey;
    struct assembly assembly;
    surveyor->job.surveying = true;
    if (!job_assemble(&surveyor->job, &assembly, &surveyor->object))
        return false;

    *survey = (struct survey){.source = surveyor->job.units.items[0]->source};
    survey->positions = ARENA_NEW(arena, struct survey_position, survey->source.statements.count);
    for (size_t i = 0; i < survey->source.statements.count; i++)
        survey->positions[i].section = SURVEY_NONE;
    const size_t count = surveyor->object.section_count;
    surveyor->marks = ARENA_NEW(arena, struct section_marks, count);
    read_symbols(surveyor);
    place_sites(surveyor);
    for (size_t i = 0; i < count; i++) {
        const struct object_section *section = &surveyor->object.sections[i];
        VECTOR_PUSH(arena, &survey->sections,
                    {section->name, section->header->sh_flags, section->bytes,
                     i ? section->header->sh_size : 0});
        marks_sort(&surveyor->marks[i].labels);
        marks_sort(&surveyor->marks[i].sites);
    }
    surveyor_cut_code(surveyor);
    for (size_t i = 0; i < count; i++) {
        read_references(surveyor, i);
        read_sites(surveyor, i);
    }
    return true;
}

bool survey_file(struct arena *arena, const struct assemble_options *options,
                 const struct file *file, struct survey *survey, struct diagnostics *diag)
{
    struct surveyor surveyor = {.job = {.arena = arena, .options = options, .diag = diag},
                                .survey = survey};
    return job_add_main(&surveyor.job, file) && surveyor_run(&surveyor);
}
