/* SPDX-License-Identifier: MIT */
/* Runs one word. Lock step would take every atom through element 0, then through element 1, and
   so on. But no atom sees another's registers change, so each runs all its elements in one
   vectorised loop. Only accesses that may meet in memory really go element by element. */

#include "config.h"

#include "sim/launch/processor.h"

#include "libisa/writer.h"
#include "sim/launch/fault.h"
#include "sim/runtime/system.h"

#include <inttypes.h>
#include <string.h>

/* What a lane starts with goes in the first type of scalar register, for each of its owners. */
static const struct bank *scalar_bank(const struct program *program)
{
    for (size_t i = 0; i < program->bank_count; i++)
        if (program->banks[i].type->elements == 1)
            return &program->banks[i];
    return NULL;
}

static uint32_t scalars_per_owner(const struct bank *bank)
{
    return bank->type->count / (bank->type->owners ? bank->type->owners : 1);
}

/* Arguments may fill the lower half. The last register is left for a return address. */
enum { RANK_FROM_END = 3, COUNT_FROM_END = 2, LEAST_SCALARS = 2 * RANK_FROM_END };

bool pimsim_takes_arguments(const struct program *program, const struct pim_kernel *kernel,
                            const union pim_argument *arguments, size_t count,
                            struct pim_error *error)
{
    const struct bank *bank = scalar_bank(program);
    if (!bank || scalars_per_owner(bank) < LEAST_SCALARS)
        return pim_fail(error, 0, "%s needs %d scalar registers to start a kernel with",
                        program->isa->name, LEAST_SCALARS);
    const uint32_t most = scalars_per_owner(bank) / 2;
    if (count > most)
        return pim_fail(error, 0, "kernel '%s' is given %zu arguments, and a lane takes at most %u",
                        kernel->name, count, most);
    if (count && !arguments)
        return pim_fail(error, 0, "the arguments of kernel '%s' are NULL", kernel->name);
    return true;
}

struct processor *pimsim_start_processor(struct processor *former, struct program *program,
                                         const struct lane_view *lane,
                                         const union pim_argument *arguments)
{
    const size_t cells = program->register_cells + MAX_COPIES * MAX_ELEMENTS;
    const size_t bytes = sizeof *former + cells * sizeof *former->cells;
    struct processor *processor = former;
    if (!former || former->bytes < bytes) {
        if (former)
            SYSCALL(munmap, former, former->bytes);
        processor = pimsim_map(bytes);
        processor->bytes = bytes;
    }
    processor->program = program;
    processor->next = lane->job->kernel->entry / program->image->word_bytes;
    memset(processor->cells, 0, program->register_cells * sizeof *processor->cells);

    const struct bank *bank = scalar_bank(program);
    for (uint32_t first = 0; first < bank->type->count; first += scalars_per_owner(bank)) {
        uint64_t *scalars = &processor->cells[bank->first_cell + first];
        scalars[scalars_per_owner(bank) - RANK_FROM_END] = lane->rank;
        scalars[scalars_per_owner(bank) - COUNT_FROM_END] = lane->job->lane_count;
        for (size_t i = 0; i < lane->job->argument_count; i++)
            scalars[i] = (uint64_t)arguments[i].integer;
    }
    return processor;
}

void pimsim_mark_given(const struct program *program, size_t argument_count, bool *is_given)
{
    const struct bank *bank = scalar_bank(program);
    for (uint32_t i = 0; i < bank->type->count; i++) {
        const uint32_t index = i % scalars_per_owner(bank), back = scalars_per_owner(bank) - index;
        is_given[bank->first_cell + i] =
            index < argument_count || back == RANK_FROM_END || back == COUNT_FROM_END;
    }
}

struct word *pimsim_current_word(const struct processor *processor)
{
    return &processor->plan->word;
}

static inline uint64_t *operand(struct processor *processor, const struct action *action,
                                int position)
{
    return (uint64_t *)(((uintptr_t)processor->cells & action->in_lane[position]) +
                        action->offsets[position]);
}

static inline void run(struct processor *processor, const struct action *action, uint32_t count)
{
    struct execution *execution = &processor->activation.execution;
    const uintptr_t cells = (uintptr_t)processor->cells;
    uintptr_t operands[PIM_MAX_OPERANDS];
#pragma GCC unroll 8
    for (size_t i = 0; i < PIM_MAX_OPERANDS; i++)
        operands[i] = (cells & action->in_lane[i]) + action->offsets[i];
    memcpy(execution->operands, operands, sizeof operands);
    if (action->picker != NO_POSITION)
        execution->operands[action->picker - 1] =
            operand(processor, action, action->picker - 1) +
            *operand(processor, action, action->picker) % action->picked_elements;
    execution->lanes = action->repeats ? count : 1;
    processor->activation.action = action;
    action->run(execution);
}

static uint64_t active_elements(struct processor *processor, const struct action *action,
                                uint32_t count)
{
    if (action->mask == NO_POSITION)
        return count ? UINT64_MAX >> (MAX_ELEMENTS - count) : 0;
    const uint64_t *mask = operand(processor, action, action->mask);
    uint64_t active = 0;
    for (uint32_t i = 0; i < count; i++)
        active |= (uint64_t)(mask[i] != 0) << i;
    return active;
}

/* Fills in ACCESS, and returns the value that the base would move on to. */
static uint64_t locate(struct processor *processor, const struct action *action, uint32_t count,
                       struct word_access *access)
{
    const enum pim_memory_use use = action->opcode->memory;
    const uint64_t base =
        action->base == NO_POSITION ? 0 : *operand(processor, action, action->base);
    *access = (struct word_access){.atom = action->atom,
                                   .bytes = action->element.bytes,
                                   .reads = use != PIM_MEMORY_STORE,
                                   .writes = use != PIM_MEMORY_LOAD,
                                   .count = action->repeats ? count : 1,
                                   .first = base,
                                   .stride = action->element.bytes};
    access->active = active_elements(processor, action, access->count);
    if (action->offset != NO_POSITION)
        access->first += *operand(processor, action, action->offset);
    if (action->stride != NO_POSITION)
        access->stride = (int64_t)*operand(processor, action, action->stride);
    if (action->index != NO_POSITION) {
        const uint64_t *indices = operand(processor, action, action->index);
        uint64_t *addresses = processor->addresses[action->atom];
        for (uint32_t i = 0; i < access->count; i++)
            addresses[i] = access->first + indices[i] * action->element.bytes;
        access->addresses = addresses;
    }
    return base + access->count * (uint64_t)access->stride;
}

/* From the lowest byte that an access may touch to the highest. */
struct extent {
    uintptr_t low, high;
};

static struct extent extent_of(const struct word_access *access)
{
    struct extent extent = {UINTPTR_MAX, 0};
    const uint32_t step = access->addresses || access->count < 2 ? 1 : access->count - 1;
    for (uint32_t i = 0; i < access->count; i += step) {
        const uintptr_t address = element_address(access, i);
        extent.low = address < extent.low ? address : extent.low;
        extent.high = address > extent.high ? address : extent.high;
    }
    if (__builtin_add_overflow(extent.high, access->bytes - 1U, &extent.high))
        extent.high = UINTPTR_MAX;
    return extent;
}

static bool may_meet(const struct word_step *step)
{
    struct extent extents[PIM_MAX_SLOTS];
    for (size_t i = 0; i < step->access_count; i++) {
        extents[i] = extent_of(&step->accesses[i]);
        for (size_t j = 0; j < i; j++)
            if ((step->accesses[i].writes || step->accesses[j].writes) &&
                extents[i].low <= extents[j].high && extents[j].low <= extents[i].high)
                return true;
    }
    return false;
}

static void move_data(struct processor *processor, const struct word_step *step)
{
    const struct action *const *actions = processor->movers;
    struct activation *activation = &processor->activation;
    if (!processor->plan->may_collide || !may_meet(step)) {
        for (size_t i = 0; i < step->access_count; i++) {
            activation->access = &step->accesses[i];
            run(processor, actions[i], step->repeat);
        }
    } else {
        activation->access = &processor->element;
        for (uint32_t element = 0; element == 0 || element < step->repeat; element++) {
            for (size_t i = 0; i < step->access_count; i++) {
                processor->element = step->accesses[i];
                processor->element.active &= UINT64_C(1) << element;
                if (processor->element.active)
                    run(processor, actions[i], step->repeat);
            }
        }
    }
    activation->access = NULL;
}

static void compute(struct processor *processor, uint32_t count)
{
    const struct plan *plan = processor->plan;
    for (size_t i = 0; i < plan->computation_count; i++)
        run(processor, &plan->actions[i], count);
}

static void compute_and_access(struct processor *processor, struct word_step *step)
{
    const struct plan *plan = processor->plan;
    const struct action *accesses = plan->actions + plan->computation_count;
    const size_t count = plan->access_count;
    uint64_t moved_bases[PIM_MAX_SLOTS];
    for (size_t i = 0; i < count; i++) {
        struct word_access *access = &step->accesses[step->access_count];
        moved_bases[i] = locate(processor, &accesses[i], step->repeat, access);
        if (access->active)
            processor->movers[step->access_count++] = &accesses[i];
    }
    compute(processor, step->repeat);
    move_data(processor, step);
    for (size_t i = 0; i < count; i++)
        if (accesses[i].moves_base)
            *operand(processor, &accesses[i], accesses[i].base) = moved_bases[i];
}

uint32_t pimsim_repeat_count(const struct processor *processor)
{
    const struct plan *plan = processor->plan;
    if (plan->count_cell == NO_POSITION)
        return plan->count;
    const int64_t wanted = (int64_t)processor->cells[plan->count_cell];
    return wanted < 0 ? 0 : wanted < plan->count ? (uint32_t)wanted : plan->count;
}

/* Before the word runs, since it may change its masks. */
static void count_masked_off(struct processor *processor, struct word_step *step)
{
    const struct plan *plan = processor->plan;
    memset(step->masked_off, 0, sizeof step->masked_off);
    for (size_t i = 0; i < (size_t)plan->computation_count + plan->access_count; i++) {
        const struct action *action = &plan->actions[i];
        if (action->mask == NO_POSITION)
            continue;
        const uint64_t *mask = operand(processor, action, action->mask);
        const uint32_t count = action->repeats ? step->repeat : 1;
        uint64_t active = 0;
        for (uint32_t element = 0; element < count; element++)
            active += mask[element] != 0;
        step->masked_off[action->atom] = (uint8_t)(count - active);
    }
}

static void go_on(struct processor *processor, struct word_step *step)
{
    const struct pim_image *image = processor->program->image;
    const struct activation *activation = &processor->activation;
    const enum pim_flow flow = processor->plan->flow;
    step->halts = flow == PIM_FLOW_HALT;
    const bool jumps = flow == PIM_FLOW_BRANCH ? activation->execution.is_taken
                                               : flow != PIM_FLOW_NEXT && !step->halts;
    if (!jumps) {
        if (++processor->next == image->code.count && !step->halts)
            pimsim_fail_lane("ran past the end of the code without halting");
        return;
    }
    const uint64_t target = (uint64_t)activation->target;
    processor->next = (uint32_t)target / image->word_bytes;
    if (processor->next >= image->code.count || processor->next * image->word_bytes != target)
        pimsim_fail_lane("cannot go to code address 0x%" PRIx64 ", where no instruction starts",
                         target);
}

void pimsim_fetch(struct processor *processor)
{
    struct plan **cached = &processor->program->plans[processor->next];
    processor->activation.access = NULL;
    processor->plan = *cached;
    if (*cached)
        return;
    processor->plan = pimsim_allocate(sizeof *processor->plan);
    pimsim_plan_word(processor->program, processor->next, processor->plan);
    *cached = processor->plan;
}

void pimsim_step(struct processor *processor, struct word_step *step)
{
    struct plan *plan = processor->plan;
    step->word = &plan->word;
    step->repeat = pimsim_repeat_count(processor);
    step->access_count = 0;
    processor->activation.following =
        (uint64_t)(processor->next + 1) * processor->program->image->word_bytes;
    processor->activation.target = plan->target;

    for (const struct copy *copy = plan->copies; copy < plan->copies + plan->copy_count; copy++)
        memcpy(&processor->cells[copy->to], &processor->cells[copy->from],
               copy->cells * sizeof *processor->cells);
    step->has_masks = plan->has_masks && pimsim_lane_observer;
    if (step->has_masks)
        count_masked_off(processor, step);
    if (plan->access_count)
        compute_and_access(processor, step);
    else
        compute(processor, step->repeat);
    go_on(processor, step);
}

/* A copy may meet a bad page at any of its bytes, and the processor gives no address at all
   for one outside the address space. */
void pimsim_blame_access(const struct processor *processor, uintptr_t *address, bool *writes)
{
    enum { ADDRESS_BITS = 47 };
    const struct word_access *access = processor->activation.access;
    for (uint32_t i = 0; access && i < access->count; i++) {
        const uintptr_t first = element_address(access, i), last = first + access->bytes - 1;
        const uintptr_t page = *address / PAGE_BYTES;
        if (access->active >> i & 1 &&
            (first / PAGE_BYTES == page || last / PAGE_BYTES == page || last >> ADDRESS_BITS)) {
            *address = first;
            *writes = access->writes;
            return;
        }
    }
}
