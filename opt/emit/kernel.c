/* Choosing a kernel. A VPU starts its instructions in order, so while one waits for a load
   nothing later can begin, and the vaults run dry. Loads must therefore go early.

   In a pipeline each load has a lead: how many steps ahead of its first reader it goes, counting
   back through earlier chunks. What it needs goes with it. The leads grow in turn until the
   registers are full. In a batch all the loads of a few chunks come first, and nothing is
   carried from one trip to the next. */

#include "opt/emit/kernel.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_COPIES = 8,
    MOST_INSTRUCTIONS = 256, /* in a trip, unless the user has asked for more copies */
    MOST_ASKED_INSTRUCTIONS = 1024,
    MOST_REGISTERS = 32,
    LEADS_PER_CHUNK = 16 /* how finely leads are tried */
};

struct scheduler {
    struct arena *arena;
    struct kernel model; /* what all candidates share */
    size_t steps, loads;
    uint32_t most_copies;
    int64_t most_lead;
};

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Steps with effects stay in place, and the rest only ever go earlier. So besides its readers,
   only a bail has anything to stay ahead of: all that comes after it. */
static void time_steps(const struct pattern *pattern, const int64_t *leads, int64_t *times)
{
    int64_t earliest = (int64_t)pattern->steps.count;
    for (size_t i = 0; i < pattern->steps.count; i++)
        times[i] = (int64_t)i;
    for (size_t i = pattern->steps.count; i-- > 0;) {
        const struct pattern_step *step = pattern->steps.items[i];
        if (step->operation.give_up && earliest < times[i])
            times[i] = earliest;
        earliest = times[i] < earliest ? times[i] : earliest;
        for (size_t j = 0; j < step->read_count; j++) {
            const struct pattern_step *maker = step->reads[j]->maker;
            if (maker && times[i] - leads[maker->number] < times[maker->number])
                times[maker->number] = times[i] - leads[maker->number];
        }
    }
}

static bool meets_updates(const struct pattern_step *step)
{
    for (size_t i = 0; i < step->read_count; i++)
        if (step->reads[i]->is_updated)
            return true;
    return step_has_effect(step);
}

/* Does each chunk load and bail before it has any effect, and touch what is carried only in its
   turn? A bail abandons every chunk that is under way, so none may be half done.
   Groups go through each run of one chunk's steps in turn, so there the next group's bail comes
   at the end of the run too. */
static bool is_sound(const struct kernel *kernel)
{
    const size_t last = kernel->pattern->steps.count - 1;
    const struct issue *const end = kernel->issues + kernel->count;
    uint32_t oldest = 0;
    bool has_stored = false, has_effect = false, run_bails = false;
    for (const struct issue *issue = kernel->issues; issue < end; issue++) {
        const struct pattern_step *step = issue->step;
        if ((meets_updates(step) && issue->chunk != oldest) ||
            (step->operation.give_up && has_effect) ||
            (step->loads && has_stored && issue->chunk == oldest))
            return false;
        has_stored |= step->stores;
        has_effect |= step_has_effect(step);
        if (step->number == last) {
            oldest++;
            has_stored = has_effect = false;
        }
        run_bails |= step->operation.give_up != NULL;
        if (issue + 1 < end && issue[1].chunk == issue->chunk)
            continue;
        if (run_bails && has_effect && kernel->groups > 1)
            return false;
        run_bails = false;
    }
    return true;
}

struct timed {
    struct issue issue;
    int64_t time;
};

static int earlier_first(const void *left, const void *right)
{
    const struct timed *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if (a->issue.chunk != b->issue.chunk)
        return a->issue.chunk < b->issue.chunk ? -1 : 1;
    return a->issue.step->number < b->issue.step->number ? -1 : 1;
}

static void put_in_order(struct arena *arena, struct kernel *kernel, struct timed *timed)
{
    qsort(timed, kernel->count, sizeof *timed, earlier_first);
    kernel->issues = ARENA_NEW(arena, struct issue, kernel->count);
    for (size_t i = 0; i < kernel->count; i++)
        kernel->issues[i] = timed[i].issue;
}

/* It has at least LEAST_COPIES, and no issues if that takes too many. */
static struct kernel pipeline_with(const struct scheduler *scheduler, struct arena *arena,
                                   const int64_t *leads, uint32_t least_copies)
{
    struct kernel kernel = scheduler->model;
    const int64_t period = (int64_t)scheduler->steps;
    int64_t *times = ARENA_NEW(arena, int64_t, scheduler->steps);
    time_steps(kernel.pattern, leads, times);
    for (size_t i = 0; i < scheduler->steps; i++) {
        const uint32_t window = (uint32_t)((period - 1 - times[i]) / period) + 1;
        kernel.window = window > kernel.window ? window : kernel.window;
        kernel.depth += (double)leads[i] / (double)(scheduler->steps * (scheduler->loads + 1));
    }
    kernel.copies = kernel.window > least_copies ? kernel.window : least_copies;
    kernel.copies += kernel.alternates && kernel.copies % 2;
    if (kernel.copies > scheduler->most_copies)
        return kernel;

    struct timed *timed = ARENA_NEW(arena, struct timed, kernel.copies * scheduler->steps);
    for (uint32_t copy = 0; copy < kernel.copies; copy++)
        VECTOR_EACH(step, &kernel.pattern->steps) {
            const int64_t time = times[(*step)->number];
            const uint32_t chunk = copy + (uint32_t)((period - 1 - time) / period);
            timed[kernel.count++] = (struct timed){{*step, chunk}, time + chunk * period};
        }
    put_in_order(arena, &kernel, timed);
    return kernel;
}

enum verdict { ACCEPTED, UNSOUND, TOO_LARGE };

static enum verdict judge(const struct scheduler *scheduler, const int64_t *leads)
{
    struct arena scratch = {0};
    const struct kernel kernel = pipeline_with(scheduler, &scratch, leads, 1);
    const enum verdict verdict = !kernel.count || !kernel_fits(&scratch, &kernel) ? TOO_LARGE
                                 : is_sound(&kernel)                              ? ACCEPTED
                                                                                  : UNSOUND;
    arena_free(&scratch);
    return verdict;
}

/* An unsound lead may have a sound one beyond it. */
static bool lengthen(const struct scheduler *scheduler, int64_t *leads, size_t load)
{
    const int64_t before = leads[load], by = 1 + (int64_t)scheduler->steps / LEADS_PER_CHUNK;
    enum verdict verdict = UNSOUND;
    while (verdict == UNSOUND && (leads[load] += by) <= scheduler->most_lead)
        verdict = judge(scheduler, leads);
    if (verdict != ACCEPTED)
        leads[load] = before;
    return verdict == ACCEPTED;
}

static bool rename_pipeline(const struct scheduler *scheduler, const int64_t *leads,
                            struct kernel *kernel)
{
    for (*kernel = pipeline_with(scheduler, scheduler->arena, leads, 1); kernel->count;
         *kernel = pipeline_with(scheduler, scheduler->arena, leads, kernel->copies + 1))
        if (kernel_rename(scheduler->arena, kernel))
            return true;
    return false;
}

/* Values that fit may still have no renaming that repeats soon enough, so the leads of each
   round are kept to fall back on. */
static bool find_pipeline(const struct scheduler *scheduler, struct kernel *kernel)
{
    struct arena *arena = scheduler->arena;
    VECTOR(int64_t *) rounds = {0};
    int64_t *leads = ARENA_NEW(arena, int64_t, scheduler->steps);
    bool *is_stuck = ARENA_NEW(arena, bool, scheduler->steps);
    for (bool has_grown = judge(scheduler, leads) == ACCEPTED; has_grown;) {
        int64_t *kept = ARENA_NEW(arena, int64_t, scheduler->steps);
        VECTOR_PUSH(arena, &rounds, memcpy(kept, leads, scheduler->steps * sizeof *leads));
        has_grown = false;
        for (size_t i = 0; i < scheduler->steps; i++)
            if (scheduler->model.pattern->steps.items[i]->loads && !is_stuck[i]) {
                is_stuck[i] = !lengthen(scheduler, leads, i);
                has_grown |= !is_stuck[i];
            }
    }
    while (rounds.count)
        if (rename_pipeline(scheduler, rounds.items[--rounds.count], kernel))
            return true;
    return false;
}

/* Steps go by how many loads still lie between them and the end, and then by chunk. */
static bool find_batch(const struct scheduler *scheduler, struct kernel *kernel)
{
    struct arena *arena = scheduler->arena;
    const struct pattern *pattern = scheduler->model.pattern;
    const int64_t period = (int64_t)scheduler->steps;
    int64_t *leads = ARENA_NEW(arena, int64_t, scheduler->steps);
    int64_t *times = ARENA_NEW(arena, int64_t, scheduler->steps);
    VECTOR_EACH(step, &pattern->steps)
        leads[(*step)->number] = (*step)->loads ? period : 0;
    time_steps(pattern, leads, times);

    for (uint32_t copies = scheduler->most_copies; copies > 0; copies--) {
        struct timed *timed = ARENA_NEW(arena, struct timed, copies * scheduler->steps);
        *kernel = scheduler->model;
        kernel->copies = kernel->window = copies;
        kernel->depth = (copies - 1) / 2.0;
        kernel->alternates &= copies % 2 == 0;
        for (uint32_t chunk = 0; chunk < copies; chunk++)
            VECTOR_EACH(step, &pattern->steps)
                timed[kernel->count++] = (struct timed){
                    {*step, chunk}, -((period - 1 - times[(*step)->number]) / period)};
        put_in_order(arena, kernel, timed);
        if (is_sound(kernel) && kernel_fits(arena, kernel) && kernel_rename(arena, kernel))
            return true;
    }
    return false;
}

/* For how many blocks a vault's bus could have been busy while one read is answered. */
static uint32_t blocks_in_flight(const struct pim_machine *machine)
{
    const uint64_t block =
        (uint64_t)machine->dram.burst_ps * machine->block_bytes / machine->dram.burst_bytes + 1;
    const uint64_t wait = (uint64_t)machine->dram.controller_ps + machine->dram.trcd_ps +
                          machine->dram.tcl_ps + block - 1;
    return 1 + (uint32_t)(wait / block < MOST_COPIES ? wait / block : MOST_COPIES);
}

/* A group has registers of its own, and only accumulators can be merged again. */
static bool can_take_turns(const struct plan *plan, const struct pattern *pattern)
{
    size_t updated = 0;
    VECTOR_EACH(value, &pattern->values)
        updated += (*value)->is_updated;
    return plan->options->vpu == VPU_AUTO && updated == plan->accumulators.count;
}

static void set_bounds(struct scheduler *scheduler, const struct plan *plan, uint32_t lanes)
{
    const struct opt_options *options = plan->options;
    const struct pim_machine *machine = &options->assemble.target->machine;
    struct kernel *model = &scheduler->model;
    const uint32_t steps = (uint32_t)scheduler->steps;
    uint32_t chunks = options->unroll ? smaller(options->unroll, MOST_ASKED_INSTRUCTIONS / steps)
                                      : MOST_INSTRUCTIONS / steps;
    if (plan->limit && plan->limit->op == OP_CONSTANT && plan->limit->number < INT32_MAX)
        chunks = smaller(chunks, (uint32_t)((plan->limit->number - 1) * plan->unroll / lanes));

    model->span = (model->pattern->bytes + machine->vpu.bytes - 1) / machine->vpu.bytes;
    model->groups = 1;
    while (can_take_turns(plan, model->pattern) && 2 * model->groups <= chunks &&
           2 * model->groups * model->span <= machine->vaults)
        model->groups *= 2;
    scheduler->most_copies = chunks / model->groups;
    if (!options->unroll)
        scheduler->most_copies = smaller(scheduler->most_copies, MOST_COPIES);
    model->alternates = model->pattern->has_halves && model->span > 1 &&
                        scheduler->most_copies > 1 && options->vpu == VPU_AUTO;
    const uint32_t ahead = options->unroll
                               ? scheduler->most_copies
                               : blocks_in_flight(machine) << model->pattern->has_halves;
    scheduler->most_lead = (int64_t)ahead * steps;
}

const struct kernel *kernel_find(const struct plan *plan, const struct pattern *pattern,
                                 uint32_t lanes)
{
    struct arena *arena = plan->lift->arena;
    const size_t registers = plan->options->assemble.target->machine.vpu.registers;
    size_t taken = pattern->residents;
    for (unsigned i = 0; i < plan->lift->pim_register_count; i++)
        taken += !plan->lift->pim_registers[i].written;
    if (taken >= registers)
        return NULL;
    struct scheduler scheduler = {arena, {pattern}, pattern->steps.count};
    scheduler.model.registers = smaller((uint32_t)(registers - taken), MOST_REGISTERS);
    VECTOR_EACH(step, &pattern->steps)
        scheduler.loads += (*step)->loads;
    set_bounds(&scheduler, plan, lanes);

    struct kernel *kernel = ARENA_NEW(arena, struct kernel, 1);
    const bool is_found = plan->options->pipelines || !scheduler.loads
                              ? find_pipeline(&scheduler, kernel)
                              : find_batch(&scheduler, kernel);
    return is_found && (kernel->depth > 0 || kernel->groups > 1) ? kernel : NULL;
}
