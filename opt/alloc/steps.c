/* Small questions about steps and webs, which every pass asks. */

#include "config.h"

#include "libisa/print.h"
#include "opt/alloc/allocator.h"

const struct pim_operand *step_vector(const struct step *step, size_t operand)
{
    const struct pim_insn *insn = step->insn->pim;
    const struct pim_format *format = insn->opcode->format;
    const bool is_vector = operand < format->operand_count && insn->values[operand].present &&
                           format->operands[operand]->type->kind == PIM_VECTOR;
    return is_vector ? format->operands[operand] : NULL;
}

uint32_t step_bytes(const struct step *step, size_t operand)
{
    return pim_operand_bytes(step->insn->pim, operand);
}

uint32_t alloc_span(const struct allocator *allocator, uint32_t bytes)
{
    return bytes > allocator->machine->vpu.bytes ? bytes / allocator->machine->vpu.bytes : 1;
}

struct location step_location(const struct allocator *allocator, const struct step *step,
                              size_t operand)
{
    const struct pim_vector *named = &step->insn->pim->values[operand].vector;
    struct location location = step->webs[operand]
                                   ? step->webs[operand]->location
                                   : (struct location){named->vault, 0, named->index};
    location.span = alloc_span(allocator, step_bytes(step, operand));
    return location;
}

struct web *web_leader(struct web *web)
{
    while (web->leader) {
        if (web->leader->leader)
            web->leader = web->leader->leader;
        web = web->leader;
    }
    return web;
}

const char *alloc_spell(struct arena *arena, const struct pim_insn *insn, size_t operand,
                        enum pim_syntax syntax)
{
    struct writer measure = {0};
    pim_write_operand(&measure, insn, operand, syntax);
    const size_t size = write_end(&measure) + 1;
    struct writer writer = {.text = arena_alloc(arena, size, 1), .size = size};
    pim_write_operand(&writer, insn, operand, syntax);
    write_end(&writer);
    return writer.text;
}

const char *alloc_name(const struct allocator *allocator, struct access access)
{
    return alloc_spell(allocator->arena, access.step->insn->pim, access.operand, PIM_SYNTAX_INTEL);
}

struct place alloc_insn_place(const struct allocator *allocator, const struct survey_insn *insn)
{
    const struct source *source = &allocator->flow->survey->source;
    if (insn->statement == SURVEY_NONE)
        return (struct place){source->file.name};
    return draft_place(allocator->draft, &source->statements.items[insn->statement], 0);
}

struct place alloc_place(const struct allocator *allocator, struct access access)
{
    const struct survey_insn *insn = access.step->insn;
    struct place place = alloc_insn_place(allocator, insn);
    if (insn->statement == insn->pim_statement)
        place.column += insn->pim->values[access.operand].column;
    return place;
}
