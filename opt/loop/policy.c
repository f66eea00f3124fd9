/* The choices that do not affect correctness: which loops, how wide, and from
   what length. The paper's own rules are kept exactly, as the yardstick. */

#include "opt/cost/cost.h"

enum {
    PRIMO_LEAST_BYTES = 128, /* Table I of the paper */
    PRIMO_MOST_BYTES = 4096,
    LEAST_LANES = 4 /* below this even --offload=always keeps the host's code */
};

bool policy_considers(const struct opt_options *options, struct lift *lift)
{
    if (options->offload == OFFLOAD_OFF && !lift->pim_isa)
        return lift_refuse(lift, "--offload=off keeps it on the host");
    if (options->policy == POLICY_PRIMO && lift->outer.loop->children.count)
        return lift_refuse(lift, "--policy=primo takes only innermost loops");
    return true;
}

/* Fetching a register's last value makes the host wait, and one more iteration
   costs it less. But that iteration may be a whole inner loop, or leave a vector
   one lane short of full. */
bool policy_finishes(const struct plan *plan)
{
    return plan->lift->inners.count || plan->options->size == SIZE_PRIMO ||
           !keeps_last_values(plan);
}

static bool has_count_operand(const struct pim_isa *isa)
{
    const struct pim_opcode *load = pim_find_operation(isa, "load", 4);
    for (size_t i = 0; load && i < load->format->operand_count; i++)
        if (load->format->operands[i]->role == PIM_ROLE_COUNT)
            return true;
    return false;
}

static int64_t iterations_for(const struct plan *plan, int64_t lanes)
{
    return (lanes + plan->unroll - 1) / plan->unroll;
}

bool plan_sizes(struct plan *plan)
{
    const struct opt_options *options = plan->options;
    const struct pim_machine *machine = &options->assemble.target->machine;
    const bool is_primo = options->size == SIZE_PRIMO;
    plan->counted = !is_primo && has_count_operand(plan->isa);

    uint32_t most = is_primo ? PRIMO_MOST_BYTES : UINT32_C(1) << 30, least = PRIMO_LEAST_BYTES;
    if (options->size == SIZE_FIXED)
        most = least = options->fixed_bytes;
    for (uint32_t bytes = most; bytes >= least && plan->size_count < MAX_SIZES; bytes /= 2)
        if (bytes <= machine->vaults * machine->vpu.bytes && pim_has_size(plan->isa, bytes) &&
            !(plan->counted && plan->size_count))
            plan->sizes[plan->size_count++] = bytes;
    if (plan->size_count == 0)
        return lift_refuse(plan->lift, "the machine has no vector size for it");

    plan->least_chunk = plan->least_iterations = iterations_for(plan, LEAST_LANES);
    if (plan->lift->pim_isa)
        plan->least_iterations = 2;
    /* A short dependence distance leaves most of the cube idle. */
    else if (cost_decides(plan))
        plan->least_chunk = iterations_for(plan, least_dependent_lanes(machine));
    /* The guard then also rules out a store to an element while the input keeps it. */
    if (plan->least_chunk < 2 + plan->lift->reload_depth)
        plan->least_chunk = 2 + plan->lift->reload_depth;
    if (plan->iterations->op == OP_CONSTANT && plan->iterations->number < plan->least_iterations)
        return lift_refuse(plan->lift, "it is too short");
    return true;
}
