/* Parses and encodes a PIM instruction each time that it is reached. Its expressions
   stay as text, for GNU as to evaluate. */

#include "config.h"

#include "libasm/job.h"

#include <string.h>

static bool is_virtual(const struct pim_insn *insn, size_t operand)
{
    return insn->opcode->format->operands[operand]->type->kind == PIM_VECTOR &&
           insn->values[operand].present && insn->values[operand].vector.is_virtual;
}

/* A virtual register encodes as the first real one, so that all else is still checked. */
bool job_encode(const struct pim_insn *insn, uint8_t *word, struct pim_error *error)
{
    for (size_t i = 0; i < insn->opcode->format->operand_count; i++) {
        if (is_virtual(insn, i)) {
            struct pim_insn real = *insn;
            real.values[i].vector = (struct pim_vector){0};
            return job_encode(&real, word, error);
        }
    }
    return pim_encode(insn, word, error);
}

static bool check_registers(struct job *job, const struct instance *instance,
                            const struct pim_insn *insn)
{
    for (size_t i = 0; i < insn->opcode->format->operand_count && !job->surveying; i++) {
        if (is_virtual(insn, i)) {
            job_error(job, instance, insn->values[i].column,
                      "this is a virtual register; run pim-opt to assign it");
            return false;
        }
    }
    struct pim_error error = {0};
    if (pim_fits_machine(insn, &job->options->target->machine, &error))
        return true;
    job_error(job, instance, error.column, "%s", error.message);
    return false;
}

/* Where ISAs share a mnemonic, the first that takes the operands wins. */
static bool parse(struct job *job, const struct instance *instance, struct pim_insn *insn)
{
    const struct statement *statement = instance->position.statement;
    const char *text = instance->expansion;
    const size_t length = text ? strlen(text) : statement->end - statement->start;
    const size_t name_length = text ? strcspn(text, " ") : statement->name_length;
    text = text ? text : source_text(job->arena, &instance->position.unit->source, statement);

    while (job->scratch.capacity < 2 * length + 32)
        job->scratch.bytes = arena_grow(job->arena, NULL, &job->scratch.capacity, 1);
    struct pim_error error = {0};
    VECTOR_EACH(isa, &job->options->target->isas)
        if ((job->options->target->isas.count == 1 || pim_is_mnemonic(*isa, text, name_length)) &&
            pim_parse(*isa, text, length, job->dialect.syntax, insn, job->scratch.bytes,
                      job->scratch.capacity, &error))
            return true;
    job_error(job, instance, error.column, "%s", error.message);
    return false;
}

static void encode(struct job *job, struct instance *instance, struct pim_insn *insn)
{
    struct pim_error error = {0};
    instance->word = arena_alloc(job->arena, insn->isa->word_bytes, 1);
    if (!job_encode(insn, instance->word, &error)) {
        job_error(job, instance, error.column, "%s", error.message);
        return;
    }
    instance->isa = target_encoding_isa(job->options->target, insn);
    for (size_t i = 0; i < insn->opcode->format->operand_count; i++) {
        const char **expression = &insn->values[i].expression;
        if (*expression) {
            *expression = arena_strdup(job->arena, *expression);
            instance->expressions++;
        }
    }
    if (instance->expressions || job->surveying) {
        instance->insn = ARENA_NEW(job->arena, struct pim_insn, 1);
        *instance->insn = *insn;
    }
}

void job_add_instance(struct job *job, struct instance instance)
{
    if (job_has_given_up(job))
        return;
    if (job->device) {
        device_add_instance(job, instance);
        return;
    }
    struct pim_insn insn;
    if (parse(job, &instance, &insn) && check_registers(job, &instance, &insn))
        encode(job, &instance, &insn);
    instance.section = job->sections.current;
    instance.adjusts_cfa =
        job->frame.on_rsp && job->frame_section == instance.section && !job->has_subsections;
    instance.follows = !job->expands && !job->batch_ended && instance.isa && job->instances.count &&
                       job->instances.items[job->instances.count - 1].isa;
    instance.adjoins = instance.follows && !job->has_hooks &&
                       instance.position.statement[-1].kind == STATEMENT_PIM;
    job->batch_ended = false;
    if (instance.dispatched)
        VECTOR_PUSH(job->arena, &job->dispatches, job->instances.count);
    VECTOR_PUSH(job->arena, &job->instances, instance);
}
