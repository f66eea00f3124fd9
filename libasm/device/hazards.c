/* Shows each section's words to the pipeline's rules, and ties what they find to
   the source. Padding and words written as data run too, so they are decoded. */

#include "config.h"

#include "libasm/device/steps.h"
#include "target/pipeline.h"

#include <string.h>

struct code {
    uint32_t index;
    const struct device_section *section;
    size_t count;
    struct pipeline_word *words;
    const struct instance **instances; /* NULL for a word that was not written as one */
};

static size_t word_at(const struct job *job, const struct code *code, uint64_t offset)
{
    const size_t bytes = device_word_bytes(job);
    return offset % bytes == 0 && offset / bytes < code->count ? offset / bytes
                                                               : PIPELINE_ELSEWHERE;
}

static size_t literal_target(const struct job *job, const struct code *code, size_t word)
{
    const struct pim_bundle *bundle = code->words[word].bundle;
    for (size_t slot = 0; slot < pim_atom_count(bundle->isa); slot++) {
        const struct pim_insn *atom = &bundle->atoms[slot];
        for (size_t i = 0; i < atom->opcode->format->operand_count; i++)
            if (atom->opcode->flow != PIM_FLOW_NEXT && !atom->values[i].expression &&
                atom->opcode->format->operands[i]->type->pc_relative)
                return word_at(job, code,
                               word * device_word_bytes(job) + (uint64_t)atom->values[i].integer);
    }
    return PIPELINE_ELSEWHERE;
}

/* A global symbol of this section is where it is now; a weak one may be replaced. */
static void add_linked_targets(const struct job *job, struct code *code)
{
    VECTOR_EACH(relocation, &code->section->relocations) {
        const struct device_symbol *symbol =
            &job->device->program.object.symbols.items[relocation->symbol];
        const size_t word = word_at(job, code, relocation->offset);
        if (word == PIPELINE_ELSEWHERE || !code->instances[word] ||
            symbol->section != code->index || symbol->binding == STB_WEAK)
            continue;
        const struct pim_opcode *opcode = code->words[word].bundle->atoms[relocation->slot].opcode;
        if (opcode->flow != PIM_FLOW_NEXT &&
            opcode->format->operands[relocation->operand]->type->pc_relative)
            code->words[word].target =
                word_at(job, code, symbol->value + (uint64_t)relocation->addend);
    }
}

static void decode_others(struct job *job, struct code *code)
{
    const size_t bytes = device_word_bytes(job);
    for (size_t i = 0; i < code->count; i++) {
        const uint8_t *word = code->section->bytes + i * bytes;
        struct pim_bundle bundle;
        if (code->instances[i])
            continue;
        if (i && !code->instances[i - 1] && memcmp(word, word - bytes, bytes) == 0)
            code->words[i].bundle = code->words[i - 1].bundle;
        else if (pim_bundle_decode(job->device->program.isa, word, bytes, &bundle))
            code->words[i].bundle =
                memcpy(ARENA_NEW(job->arena, struct pim_bundle, 1), &bundle, sizeof bundle);
    }
}

/* Where an atom's mnemonic stands: after the last || before its first operand. */
static size_t atom_column(const struct instance *instance, size_t slot)
{
    const struct device_instruction *instruction = &instance->device->instruction;
    const size_t operand = instruction->bundle.atoms[slot].values[0].column;
    size_t start = 0;
    for (const char *at = instruction->text;
         (at = strstr(at, "||")) && (size_t)(at - instruction->text) < operand; at += 2)
        start = (size_t)(at + 2 - instruction->text);
    return start + strspn(instruction->text + start, " \t");
}

static const char *with_offset(struct job *job, const struct code *code, size_t word,
                               const char *message)
{
    return code->instances[word] ? message
                                 : arena_printf(job->arena, "%s+%#zx: %s", code->section->name,
                                                word * device_word_bytes(job), message);
}

static void report(struct job *job, const struct code *code, const struct hazard *hazard)
{
    const struct instance *at = code->instances[hazard->at.word];
    const struct pim_insn *atom = &code->words[hazard->at.word].bundle->atoms[hazard->at.slot];
    const size_t column = !at                                ? 0
                          : hazard->kind == HAZARD_IN_FLIGHT ? atom_column(at, hazard->at.slot)
                                                             : atom->values[hazard->operand].column;
    job_error(job, at, column, "%s", with_offset(job, code, hazard->at.word, hazard->message));
    if (!hazard->has_cause)
        return;
    const struct instance *cause = code->instances[hazard->cause.word];
    job_note(job, cause, cause ? atom_column(cause, hazard->cause.slot) : 0,
             with_offset(job, code, hazard->cause.word, hazard->note));
}

static void check_code(struct job *job, struct code *code)
{
    decode_others(job, code);
    for (size_t i = 0; i < code->count; i++)
        code->words[i].target =
            code->words[i].bundle ? literal_target(job, code, i) : PIPELINE_ELSEWHERE;
    add_linked_targets(job, code);
    const hazard_list hazards =
        pipeline_check(job->arena, &job->options->target->machine, code->words, code->count);
    VECTOR_EACH(hazard, &hazards)
        report(job, code, hazard);
}

void hazards_report(struct job *job)
{
    const struct device_object *object = &job->device->program.object;
    struct code *codes = ARENA_NEW(job->arena, struct code, object->sections.count);
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const struct device_section *section = &object->sections.items[i];
        const size_t count = section->bytes && section->flags & SHF_EXECINSTR
                                 ? section->size / device_word_bytes(job)
                                 : 0;
        codes[i] =
            (struct code){i, section, count, ARENA_NEW(job->arena, struct pipeline_word, count),
                          ARENA_NEW(job->arena, const struct instance *, count)};
    }
    VECTOR_EACH(instance, &job->instances) {
        const struct device_instruction *instruction = &instance->device->instruction;
        struct code *code = &codes[instruction->section];
        const size_t word = instruction->offset / device_word_bytes(job);
        code->instances[word] = instance;
        code->words[word].bundle = &instruction->bundle;
    }
    for (size_t i = 0; i < object->sections.count; i++)
        if (codes[i].count)
            check_code(job, &codes[i]);
}
