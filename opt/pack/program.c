/* The assembler expands the macros and evaluates the expressions. What is left is
   to tell operations from hand-packed words, and to cut them into blocks: any
   statement that is not an operation ends one, as does a change of control. */

#include "config.h"

#include "opt/pack/program.h"

/* Dependences are found for every pair in a block. */
enum { LONGEST_BLOCK = 1024 };

static bool has_role(const struct pim_insn *atom, enum pim_role role)
{
    const struct pim_format *format = atom->opcode->format;
    for (size_t i = 0; i < format->operand_count; i++)
        if (format->operands[i]->role == role)
            return true;
    return false;
}

/* One that has none by the table was written to take time, or for a reason that we cannot see. */
static bool has_effect(const struct pim_insn *atom)
{
    const struct pim_opcode *opcode = atom->opcode;
    for (size_t i = 0; i < opcode->format->operand_count; i++)
        if (opcode->format->operands[i]->writes)
            return true;
    return opcode->flow != PIM_FLOW_NEXT || opcode->memory != PIM_MEMORY_NONE;
}

/* An operation is one atom, with a count if it repeats. */
static struct step step_of(const struct device_instruction *instruction)
{
    const struct pim_bundle *bundle = &instruction->bundle;
    struct step step = {instruction, pipeline_repeat(bundle), .target = PIPELINE_ELSEWHERE};
    size_t others = 0;
    for (size_t slot = 0; slot < pim_atom_count(bundle->isa); slot++) {
        const struct pim_insn *atom = &bundle->atoms[slot];
        if (atom->opcode->flow != PIM_FLOW_NEXT)
            step.flow = atom->opcode->flow;
        if (bundle->isa->slot_count && pim_atom_is_empty(atom))
            continue;
        if (has_role(atom, PIM_ROLE_COUNT) && atom->opcode->format->operand_count == 1) {
            step.count = atom;
        } else {
            step.operation = atom;
            others++;
        }
    }
    if (others != 1 || !has_effect(step.operation) || has_role(step.operation, PIM_ROLE_COUNT) ||
        (step.count && !step.operation->opcode->format->repeats))
        step.operation = NULL;
    return step;
}

static bool follows(const struct step *step)
{
    const struct device_instruction *before = step[-1].instruction, *here = step->instruction;
    return here->section == before->section &&
           here->offset == before->offset + here->bundle.isa->word_bytes;
}

/* Are they one run of words, with an operation among them? */
static bool is_packable(const struct step *steps, size_t count)
{
    bool has_operation = false;
    for (size_t i = 0; i < count; i++) {
        has_operation |= steps[i].operation != NULL;
        if (i && !follows(&steps[i]))
            return false;
    }
    return has_operation;
}

static void add_block(struct arena *arena, struct program *program, struct block block)
{
    VECTOR_PUSH(arena, &program->blocks, block);
    program->passages.items[program->passages.count - 1].block_count++;
}

static void add_rewritable(struct arena *arena, struct program *program, struct step *step)
{
    const struct passage *passage = &program->passages.items[program->passages.count - 1];
    struct block *last =
        passage->block_count ? &program->blocks.items[program->blocks.count - 1] : NULL;
    if (last && step->operation && step[-1].operation && step[-1].flow == PIM_FLOW_NEXT &&
        last->count < LONGEST_BLOCK) {
        last->count++;
        last->takes_wait_after = step->flow == PIM_FLOW_NEXT;
    } else {
        add_block(arena, program, (struct block){step, 1, true, step->flow == PIM_FLOW_NEXT});
    }
}

/* STEPS are all that one statement made. */
static void add_statement(struct arena *arena, struct program *program, struct step *steps,
                          size_t count)
{
    const size_t first = steps->instruction->statement;
    const bool is_plain = construct_is_plain(&program->source, first);
    const struct passage next = {first, construct_end(&program->source, first),
                                 program->blocks.count, 0, is_plain && is_packable(steps, count)};
    struct passage *last =
        program->passages.count ? &program->passages.items[program->passages.count - 1] : NULL;
    if (last && last->is_rewritable && next.is_rewritable && last->last + 1 == first)
        last->last = next.last;
    else
        VECTOR_PUSH(arena, &program->passages, next);

    for (size_t i = 0; i < count; i++) {
        if (next.is_rewritable) {
            add_rewritable(arena, program, &steps[i]);
            continue;
        }
        steps[i].operation = NULL;
        add_block(arena, program,
                  (struct block){&steps[i], 1, i == 0,
                                 is_plain && i + 1 == count && steps[i].flow == PIM_FLOW_NEXT});
    }
}

bool program_read(struct arena *arena, const struct assemble_options *options,
                  const struct file *file, struct program *program, struct diagnostics *diag)
{
    *program = (struct program){&options->target->machine};
    struct target target = {0};
    if (!device_survey(arena, options, file, &program->device, diag))
        return false;
    VECTOR_PUSH(arena, &target.isas, program->device.isa);
    if (!source_read(arena, &target, file, &program->source, diag))
        return false;

    const size_t count = program->device.instructions.count;
    struct step *steps = ARENA_NEW(arena, struct step, count);
    for (size_t i = 0; i < count; i++)
        steps[i] = step_of(program->device.instructions.items[i]);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               steps[end].instruction->statement == steps[first].instruction->statement)
            end++;
        add_statement(arena, program, steps + first, end - first);
    }
    targets_find(arena, program);
    return true;
}
