/* Register allocation, as a list of passes. allocator.h has the terms. */

#include "config.h"

#include "opt/alloc/allocator.h"

#include "opt/tuning.h"

uint64_t virtual_registers_end(const struct survey *survey)
{
    uint64_t end = 0;
    VECTOR_EACH(section, &survey->sections) {
        VECTOR_EACH(insn, &section->insns) {
            const struct step step = {insn};
            for (size_t i = 0; insn->kind == SURVEY_PIM && i < PIM_MAX_OPERANDS; i++) {
                const struct pim_vector *name = &insn->pim->values[i].vector;
                if (step_vector(&step, i) && name->is_virtual && name->index >= end)
                    end = name->index + UINT64_C(1);
            }
        }
    }
    return end;
}

static void note_vpu_choices(const struct allocator *allocator)
{
    const enum vpu_choice *choices =
        tuning_vpu_choices(allocator->arena, allocator->options, &allocator->flow->survey->source);
    VECTOR_EACH(web, &allocator->webs) {
        const size_t statement = (*web)->accesses.items[0].step->insn->statement;
        (*web)->vpu = statement == SURVEY_NONE ? allocator->options->vpu : choices[statement];
    }
}

bool allocate_registers(struct arena *arena, const struct opt_options *options,
                        const struct draft *draft, const struct flow *flow, uint64_t users_end,
                        struct edits *edits, struct diagnostics *diag)
{
    struct allocator allocator = {arena, options,  &options->assemble.target->machine, draft, flow,
                                  diag,  users_end};
    if (!alloc_find_webs(&allocator))
        return false;
    note_vpu_choices(&allocator);
    alloc_choose_homes(&allocator);
    if (!alloc_assign(&allocator) || !alloc_lay_out_slots(&allocator) ||
        !alloc_emit(&allocator, edits))
        return false;
    if (opt_dumps(options, "allocate"))
        alloc_dump(&allocator);
    if (options->remarks)
        alloc_remark(&allocator);
    return true;
}
