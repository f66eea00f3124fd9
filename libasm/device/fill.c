/* Each operand's expression was given to GNU as in a .quad, which became either a
   number or a relocation: a symbol and an addend. A number goes into the word,
   and so does the distance to a local label nearby. The rest needs the
   relocation that the operand's type declares, as does any address that the word
   names by its place in a table. */

#include "config.h"

#include "libasm/device/steps.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const struct device_section *fill_find_section(const struct device_object *object, const char *name)
{
    VECTOR_EACH(section, &object->sections)
        if (section->bytes && strcmp(section->name, name) == 0)
            return section;
    return NULL;
}

static int compare_offset(const void *offset, const void *relocation)
{
    const uint64_t a = *(const uint64_t *)offset;
    const uint64_t b = ((const struct device_relocation *)relocation)->offset;
    return a < b ? -1 : a > b;
}

struct value fill_value_at(const struct device_object *object, const struct device_section *section,
                           uint64_t offset)
{
    const struct device_relocation *relocation =
        section->relocations.count
            ? bsearch(&offset, section->relocations.items, section->relocations.count,
                      sizeof *relocation, compare_offset)
            : NULL;
    struct value value = {0};
    if (!relocation) {
        memcpy(&value.number, section->bytes + offset, sizeof value.number);
        return value;
    }
    const struct device_symbol *symbol = &object->symbols.items[relocation->symbol];
    if (symbol->section == DEVICE_ABSOLUTE && symbol->binding != STB_WEAK)
        return (struct value){NULL, (int64_t)(symbol->value + (uint64_t)relocation->addend)};
    return (struct value){symbol, relocation->addend};
}

static void place_word(struct job *job, struct word *word, struct value address)
{
    const struct device_object *object = &job->device->program.object;
    word->is_placed = address.symbol && address.symbol->section < object->sections.count;
    if (!word->is_placed)
        return;
    const struct device_section *section = &object->sections.items[address.symbol->section];
    const uint64_t offset = address.symbol->value + (uint64_t)address.number;
    word->instruction.section = address.symbol->section;
    word->instruction.offset = offset;
    word->is_placed = section->bytes && offset <= section->size &&
                      device_word_bytes(job) <= section->size - offset;
}

bool fill_each(struct job *job, value_visitor *visit)
{
    struct device_object *object = &job->device->program.object;
    /* The last symbol is the 0 from which a constant address counts. */
    VECTOR_PUSH(job->arena, &object->symbols, {DEVICE_ZERO_NAME, DEVICE_ABSOLUTE});
    const struct device_section *section = fill_find_section(object, VALUES_SECTION);
    uint64_t expected = 0, offset = 0;
    VECTOR_EACH(instance, &job->instances)
        expected += sizeof(int64_t) * (1 + instance->device->values.count);
    if (!section || section->size != expected)
        return !section && !expected;
    VECTOR_EACH(instance, &job->instances) {
        const size_t count = 1 + instance->device->values.count;
        struct value *values = ARENA_NEW(job->arena, struct value, count);
        for (size_t i = 0; i < count; i++, offset += sizeof(int64_t))
            values[i] = fill_value_at(object, section, offset);
        place_word(job, instance->device, values[0]);
        visit(job, instance, values + 1);
    }
    return true;
}

static void fill_operand(struct job *job, struct instance *instance, size_t slot, size_t operand,
                         struct value value)
{
    struct device_object *object = &job->device->program.object;
    struct device_instruction *instruction = &instance->device->instruction;
    struct pim_insn *atom = &instruction->bundle.atoms[slot];
    struct pim_value *written = &atom->values[operand];
    const struct pim_operand_type *type = atom->opcode->format->operands[operand]->type;
    if (value.symbol && type->pc_relative && value.symbol->binding == STB_LOCAL &&
        value.symbol->section == instruction->section)
        value = (struct value){
            NULL, (int64_t)(value.symbol->value + (uint64_t)value.number - instruction->offset)};
    if (!value.symbol && type->indirect)
        value.symbol = &object->symbols.items[object->symbols.count - 1];

    struct pim_error error = {0};
    if (!value.symbol) {
        /* After a foreign statement, a distance is wrong through no fault of its own. */
        if (!pim_bundle_relocate(&instruction->bundle, slot, operand, value.number, instance->word,
                                 &error) &&
            !(type->pc_relative && job->device->has_foreign))
            job_error(job, instance, written->column, "%s", error.message);
        written->integer = value.number;
        written->expression = NULL;
    } else if (type->relocation && !type->data_bytes) {
        VECTOR_PUSH(job->arena, &object->sections.items[instruction->section].relocations,
                    {instruction->offset, (uint16_t)type->relocation, (uint8_t)slot,
                     (uint8_t)operand, (uint32_t)(value.symbol - object->symbols.items),
                     value.number});
    } else {
        job_error(job, instance, written->column,
                  "'%s' is %s, and this operand of %s has no relocation: it needs a constant",
                  value.symbol->section == DEVICE_UNDEFINED ? value.symbol->name
                                                            : written->expression,
                  value.symbol->section == DEVICE_UNDEFINED ? "not defined here" : "an address",
                  atom->opcode->name);
    }
}

static bool check_place(struct job *job, const struct instance *instance)
{
    const struct word *word = instance->device;
    const struct device_section *section =
        word->is_placed ? &job->device->program.object.sections.items[word->instruction.section]
                        : NULL;
    if (!section || !(section->flags & SHF_EXECINSTR)) {
        job_error(job, instance, 0,
                  "an instruction must be in a section of code, such as .text or one with \"ax\"");
        return false;
    }
    const uint64_t excess = word->instruction.offset % device_word_bytes(job);
    if (excess && !job->device->has_foreign) {
        job_error(job, instance, 0,
                  "this instruction is misaligned: its offset in %s, %" PRIu64
                  ", is not a multiple of %zu",
                  section->name, word->instruction.offset, device_word_bytes(job));
        job->device->has_foreign = true; /* so are all that follow it */
    }
    return true;
}

static bool records_lines(const struct job *job)
{
    VECTOR_EACH(option, &job->options->host_options)
        if (strcmp(*option, "-g") == 0 || strcmp(*option, "--gen-debug") == 0 ||
            skip_prefix(*option + strspn(*option, "-"), "gdwarf"))
            return true;
    return false;
}

void fill_word(struct job *job, struct instance *instance, const struct value *values)
{
    struct device_program *program = &job->device->program;
    struct word *word = instance->device;
    struct device_instruction *instruction = &word->instruction;
    if (!check_place(job, instance) || !word->is_parsed)
        return;
    values += word->numbers.count;
    for (size_t slot = 0; slot < pim_atom_count(program->isa); slot++) {
        const struct pim_insn *atom = &instruction->bundle.atoms[slot];
        for (size_t i = 0; i < atom->opcode->format->operand_count; i++)
            if (atom->values[i].expression)
                fill_operand(job, instance, slot, i, *values++);
    }
    /* The object is our own copy of what GNU as wrote. */
    struct device_section *section = &program->object.sections.items[instruction->section];
    memcpy((uint8_t *)section->bytes + instruction->offset, instance->word, device_word_bytes(job));
    if (records_lines(job))
        VECTOR_PUSH(job->arena, &section->lines,
                    {instruction->offset, instruction->place.file, instruction->place.line});
    VECTOR_PUSH(job->arena, &program->instructions, instruction);
}
