/* GNU as leaves each PIM section as room for the records, followed by eight
   bytes for each expression: a number, or a relocation if it names a symbol.

   Here each number goes through pim_relocate into its word. Each relocation
   moves to the word's link field, and its addend into the displacement. The
   values are then cut off, and only the records remain. */

#include "config.h"

#include "libasm/job.h"
#include "libisa/fat.h"

#include <string.h>

struct filler {
    struct job *job;
    struct object *object;
    struct map locals; /* from a name to the local symbol's index; made on first use */

    uint8_t *bytes;
    size_t record, value;       /* offsets of the next of each */
    Elf64_Rela *relocations;    /* rewritten in place: never more are kept than were read */
    const Elf64_Rela **sources; /* for each value, its relocation or NULL */
    size_t first_value, kept;
};

/* What an expression came to. */
struct result {
    int64_t constant;
    uint32_t symbol, type; /* both 0 for a plain number */
    int64_t addend;
};

static uint32_t local_symbol(struct filler *filler, const char *name, size_t length)
{
    const struct object *object = filler->object;
    if (!filler->locals.arena) {
        filler->locals.arena = filler->job->arena;
        for (size_t i = 1; i < object->symbol_count; i++) {
            const char *other = object_symbol_name(object, i);
            if (ELF64_ST_BIND(object->symbols[i].st_info) == STB_LOCAL &&
                object_symbol_section(object, i) && !skip_prefix(other, LABEL_PREFIX))
                *map_slot(&filler->locals, other, strlen(other)) = (void *)i;
        }
    }
    const bool quoted = *name == '"' && length > 1;
    return (uint32_t)(uintptr_t)map_get(&filler->locals, name + quoted, length - 2 * quoted);
}

/* GNU as states a local symbol as an offset in its section; the expression still has its name.
   A label that is not in the symbol table stays an offset, and the linker adds it. */
static void recover_symbol(struct filler *filler, const char *expression, struct result *result)
{
    const struct object *object = filler->object;
    const char *word = NULL;
    for (size_t length = 0; source_next_word(&expression, &word, &length);) {
        const uint32_t symbol = local_symbol(filler, word, length);
        if (symbol && object_symbol_section(object, symbol) ==
                          object_symbol_section(object, result->symbol)) {
            result->symbol = symbol;
            result->constant =
                (int64_t)((uint64_t)result->constant - object->symbols[symbol].st_value);
            return;
        }
    }
    if (result->constant == (int32_t)result->constant) {
        result->addend = result->constant;
        result->constant = 0;
    }
}

static struct result take_result(struct filler *filler, const char *expression)
{
    struct result result = {0};
    const Elf64_Rela *source =
        filler->sources[(filler->value - filler->first_value) / sizeof(int64_t)];
    memcpy(&result.constant, filler->bytes + filler->value, sizeof(int64_t));
    filler->value += sizeof(int64_t);
    if (!source)
        return result;
    result = (struct result){source->r_addend, (uint32_t)ELF64_R_SYM(source->r_info),
                             (uint32_t)ELF64_R_TYPE(source->r_info)};
    const Elf64_Sym *symbol = &filler->object->symbols[result.symbol];
    if (result.type == R_X86_64_64 && (!result.symbol || symbol->st_shndx == SHN_ABS))
        return (struct result){(int64_t)((uint64_t)result.constant + symbol->st_value)};
    if (ELF64_ST_TYPE(symbol->st_info) == STT_SECTION)
        recover_symbol(filler, expression, &result);
    return result;
}

/* Chooses how the word reaches its symbol. Returns why it cannot, or NULL. */
static const char *link_symbol(struct filler *filler, struct instance *instance, size_t operand,
                               const struct result *result)
{
    const struct pim_operand *description = instance->insn->opcode->format->operands[operand];
    const Elf64_Sym *symbol = &filler->object->symbols[result->symbol];
    if (description->type->kind != PIM_HOST_MEMORY)
        return symbol->st_shndx == SHN_UNDEF
                   ? "is not a constant: it names a symbol that this file does not define"
                   : "is an address, but a constant is needed here";
    const bool tpoff = result->type == R_X86_64_TPOFF64;
    if (!tpoff && result->type != R_X86_64_64)
        return "is not one symbol plus a constant";
    if (!tpoff && ELF64_ST_TYPE(symbol->st_info) == STT_TLS)
        return "is thread-local, so it needs @tpoff";

    const bool local = ELF64_ST_BIND(symbol->st_info) == STB_LOCAL;
    const uint32_t type = tpoff ? R_X86_64_TPOFF32 : local ? R_X86_64_PC32 : R_X86_64_GOTPCREL;
    instance->insn->values[operand].memory.reference = tpoff   ? PIM_REFERENCE_TPOFF
                                                       : local ? PIM_REFERENCE_RELATIVE
                                                               : PIM_REFERENCE_GOT;
    instance->symbol = result->symbol;
    instance->addend = (int32_t)result->addend;
    filler->relocations[filler->kept++] =
        (Elf64_Rela){filler->record + FAT_TAG_BYTES + pim_link_offset(description),
                     ELF64_R_INFO(result->symbol, type), result->addend};
    return NULL;
}

static void fill_operands(struct filler *filler, struct instance *instance)
{
    struct pim_insn *insn = instance->insn;
    const struct pim_format *format = insn->opcode->format;
    struct pim_error error = {0};
    for (size_t i = 0; i < format->operand_count; i++) {
        struct pim_value *value = &insn->values[i];
        if (!value->expression)
            continue;
        const struct result result = take_result(filler, value->expression);
        const bool is_memory = format->operands[i]->type->kind == PIM_HOST_MEMORY;
        const char *problem = result.type ? link_symbol(filler, instance, i, &result) : NULL;
        if (!result.type && is_memory && value->memory.reference)
            problem = "is a constant, but rip and @tpoff need a symbol";
        if (problem)
            job_error(filler->job, instance, value->column, "'%s' %s", value->expression, problem);
        else if (!pim_relocate(insn, i, result.constant, instance->word, &error))
            job_error(filler->job, instance, value->column, "%s", error.message);
        else if (is_memory)
            value->memory.displacement = (int32_t)result.constant;
        else
            value->integer = result.constant;
        value->expression = NULL;
    }
    if (instance->symbol && !job_encode(insn, instance->word, &error))
        job_error(filler->job, instance, error.column, "%s", error.message);
}

/* The instance whose batch starts at OFFSET, or NULL. */
static struct instance *batch_at(const struct filler *filler, size_t offset, size_t size)
{
    uint32_t first;
    if (size < offset + BATCH_HEAD_BYTES || filler->bytes[offset] != BATCH_MARK)
        return NULL;
    memcpy(&first, filler->bytes + offset + 1, sizeof first);
    const struct job *job = filler->job;
    return first < job->instances.count && job->instances.items[first].isa
               ? &job->instances.items[first]
               : NULL;
}

static struct instance *next_in_batch(const struct job *job, struct instance *instance)
{
    return ++instance < job->instances.items + job->instances.count && instance->follows ? instance
                                                                                         : NULL;
}

/* Finds where the values start; false unless the section is just as we laid it out. */
static bool measure(struct filler *filler, size_t size)
{
    size_t records = 0, values = 0;
    while (records + values < size) {
        struct instance *instance = batch_at(filler, records, size);
        if (!instance)
            return false;
        for (; instance; instance = next_in_batch(filler->job, instance)) {
            records += FAT_TAG_BYTES + instance->isa->word_bytes;
            values += instance->expressions * sizeof(int64_t);
        }
    }
    filler->record = filler->kept = 0;
    filler->value = filler->first_value = records;
    return records + values == size;
}

static bool index_relocations(struct filler *filler, size_t section, size_t size)
{
    struct arena *arena = filler->job->arena;
    size_t count = 0;
    filler->relocations = object_relocations(filler->object, section, &count);
    filler->sources =
        ARENA_NEW(arena, const Elf64_Rela *, (size - filler->first_value) / sizeof(int64_t));
    Elf64_Rela *copies = ARENA_NEW(arena, Elf64_Rela, count);
    for (size_t i = 0; i < count; i++) {
        copies[i] = filler->relocations[i];
        if (copies[i].r_offset < filler->first_value || copies[i].r_offset >= size)
            return false;
        filler->sources[(copies[i].r_offset - filler->first_value) / sizeof(int64_t)] = &copies[i];
    }
    return true;
}

/* Returns how many records it filled: none in a section that the user wrote. */
static size_t fill_section(struct filler *filler, size_t index)
{
    const struct object_section *section = &filler->object->sections[index];
    const size_t size = section->header->sh_size;
    filler->bytes = section->bytes;
    if (!section->bytes || !measure(filler, size) || !index_relocations(filler, index, size))
        return 0;
    size_t filled = 0;
    while (filler->record < filler->first_value) {
        for (struct instance *instance = batch_at(filler, filler->record, size); instance;
             instance = next_in_batch(filler->job, instance), filled++) {
            if (instance->expressions)
                fill_operands(filler, instance);
            uint8_t *record = filler->bytes + filler->record;
            memcpy(record, &instance->isa->tag, FAT_TAG_BYTES);
            memcpy(record + FAT_TAG_BYTES, instance->word, instance->isa->word_bytes);
            filler->record += FAT_TAG_BYTES + instance->isa->word_bytes;
        }
    }
    section->header->sh_size = filler->first_value;
    if (section->relocations)
        object_set_relocations(filler->object, index, filler->relocations, filler->kept);
    return filled;
}

void job_fill_records(struct job *job, struct object *object)
{
    struct filler filler = {.job = job, .object = object};
    bool *is_filled = ARENA_NEW(job->arena, bool, object->section_count);
    size_t filled = 0;
    for (size_t i = 0; i < object->section_count; i++) {
        if (strcmp(object->sections[i].name, FAT_TEXT_SECTION) == 0) {
            const size_t records = fill_section(&filler, i);
            is_filled[i] = records > 0;
            filled += records;
        }
    }
    const size_t sites = job_fill_sites(job, object, is_filled);
    if ((filled != job->instances.count || sites != filled) && !job->failed)
        job_error(job, NULL, 0,
                  "the source disturbs the section " FAT_TEXT_SECTION
                  ", which holds its PIM instructions");
}
