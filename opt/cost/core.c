/* The host's time for the input's instructions, with all its data at hand.

   An iteration goes at the pace of the resource that it needs most, or of the longest chain
   of results that runs on into the next. Instructions are classed as pim-as --profile
   classes them for the simulator. A block that only some iterations run counts for half. */

#include "opt/cost/estimate.h"

#include "libasm/profile/profiler.h"

#include <sys/param.h>

enum { REGISTERS = 64, SETTLING_ITERATIONS = 2 };

struct iteration {
    double slots, loads, stores, vector_operations, divisions;
    unsigned element_bytes; /* of its widest access */
    bool is_packed;
    VECTOR(struct probe_instruction) instructions;
};

static void add_instruction(const struct estimator *estimator, struct iteration *iteration,
                            const struct described_insn *description, double share)
{
    const struct probe_instruction *instruction = &description->instruction;
    const uint32_t piece = estimator->rates.machine->host.divider_bytes;
    /* A conditional jump shares the slot of its comparison. */
    iteration->slots += description->effects.control == X86_BRANCH ? 0 : share;
    for (size_t i = 0; i < description->access_count; i++) {
        const struct described_access *access = &description->accesses[i];
        *(access->loads ? &iteration->loads : &iteration->stores) +=
            share * (access->address.index_bytes ? access->address.lanes : 1);
    }
    iteration->element_bytes = MAX(iteration->element_bytes, instruction->access_bytes);
    iteration->is_packed |= description->access_count && instruction->vector_bytes;
    iteration->vector_operations += instruction->class >= PROBE_FP_ADD ? share : 0;
    if (instruction->class == PROBE_INT_DIV || instruction->class == PROBE_FP_DIV)
        iteration->divisions += share * howmany(MAX(1, instruction->vector_bytes), piece);
    VECTOR_PUSH(estimator->lift->arena, &iteration->instructions, *instruction);
}

static double share_of(const struct loop *loop, const struct block *block)
{
    VECTOR_EACH(from, &loop->header->predecessors)
        if (loop_contains(loop, *from) && !block_dominates(block, *from))
            return 0.5;
    return 1;
}

/* Without its inner loops. */
static struct iteration iteration_of(const struct estimator *estimator, const struct loop *loop)
{
    struct iteration iteration = {0};
    VECTOR_EACH(block, &loop->blocks) {
        if ((*block)->loop != loop || block_sets_errno(*block))
            continue;
        for (size_t i = 0; i < (*block)->insn_count; i++) {
            struct described_insn description;
            if ((*block)->insns[i].kind != SURVEY_HOST)
                continue;
            describe_insn((*block)->section, &(*block)->insns[i], false, &description);
            add_instruction(estimator, &iteration, &description, share_of(loop, *block));
        }
    }
    return iteration;
}

static double pace_of(const struct rates *rates, const struct iteration *iteration)
{
    const struct pim_machine *machine = rates->machine;
    const double cycles[] = {iteration->slots / machine->host.issue_width,
                             iteration->loads / machine->host.load_ports,
                             iteration->stores / machine->host.store_ports,
                             iteration->vector_operations / machine->host.vector_ports,
                             iteration->divisions * machine->host.divider_cycles};
    double most = 0;
    for (size_t i = 0; i < COUNT_OF(cycles); i++)
        most = MAX(most, cycles[i]);
    return most * rates->host_cycle;
}

static uint32_t cycles_of(const struct pim_machine *machine, uint8_t class)
{
    const uint32_t cycles[PROBE_CLASSES] = {[PROBE_INT_ALU] = machine->host.latency.int_alu,
                                            [PROBE_INT_MUL] = machine->host.latency.int_mul,
                                            [PROBE_INT_DIV] = machine->host.latency.int_div,
                                            [PROBE_FP_ADD] = machine->host.latency.fp_add,
                                            [PROBE_FP_MUL] = machine->host.latency.fp_mul,
                                            [PROBE_FP_DIV] = machine->host.latency.fp_div,
                                            [PROBE_VECTOR_ALU] = machine->host.latency.vector_alu,
                                            [PROBE_SHUFFLE] = machine->host.latency.shuffle,
                                            [PROBE_CONVERT] = machine->host.latency.convert};
    return cycles[class];
}

/* Moves on the cycles at which the registers are READY. */
static void run(const struct pim_machine *machine, const struct iteration *iteration,
                uint64_t ready[REGISTERS])
{
    VECTOR_EACH(instruction, &iteration->instructions) {
        uint64_t start = 0;
        for (uint64_t left = instruction->reads | instruction->address_reads; left;
             left &= left - 1)
            start = MAX(start, ready[__builtin_ctzll(left)]);
        for (uint64_t left = instruction->writes; left; left &= left - 1)
            ready[__builtin_ctzll(left)] = start + cycles_of(machine, instruction->class);
    }
}

/* How much later a register is ready with each iteration, at most. */
static double chain_of(const struct rates *rates, const struct iteration *iteration)
{
    uint64_t ready[REGISTERS] = {0}, before[REGISTERS], most = 0;
    for (int i = 0; i < SETTLING_ITERATIONS; i++)
        run(rates->machine, iteration, ready);
    for (size_t i = 0; i < REGISTERS; i++)
        before[i] = ready[i];
    run(rates->machine, iteration, ready);
    for (size_t i = 0; i < REGISTERS; i++)
        most = MAX(most, ready[i] - before[i]);
    return (double)most * rates->host_cycle;
}

static uint8_t class_of(enum op op)
{
    if (op == OP_FDIV || op == OP_FSQRT)
        return PROBE_FP_DIV;
    if (op == OP_FMUL || (op >= OP_FMADD && op <= OP_FNMSUB))
        return PROBE_FP_MUL;
    return op_is_float(op) ? PROBE_FP_ADD : op == OP_MUL ? PROBE_INT_MUL : PROBE_INT_ALU;
}

/* Along one way from LOAD to VALUE, which is made from it. */
static uint32_t cycles_between(const struct pim_machine *machine, expr load, expr value)
{
    for (size_t i = 0; value != load && i < value->count; i++)
        if (expr_mentions(value->args[i], load))
            return cycles_of(machine, class_of(value->op)) +
                   cycles_between(machine, load, value->args[i]);
    return 0;
}

/* An iteration may load what the one before it stored. A compiler can carry that in a register,
   so only the arithmetic counts. */
static double chain_in_memory(const struct rates *rates, const struct lift *lift, unsigned segment)
{
    expr iteration = expr_iteration(lift->pool, segment);
    uint32_t most = 0;
    VECTOR_EACH(store, &lift->accesses) {
        expr_list loads = {0};
        if (!store->value || store->segment != segment || !expr_mentions(store->address, iteration))
            continue;
        expr before = expr_substitute(store->address, iteration, expr_offset(iteration, -1));
        expr_collect(store->value, OP_LOAD, &loads);
        VECTOR_EACH(load, &loads)
            if ((*load)->args[0] == before)
                most = MAX(most, cycles_between(rates->machine, *load, store->value));
    }
    return most * rates->host_cycle;
}

/* A loop inside another starts its chains afresh, so as much of it as the window holds
   overlaps the run before. */
static struct core_time loop_time(const struct estimator *estimator, const struct lift *lift,
                                  const struct body *body, expr count, unsigned vector_bytes)
{
    const struct rates *rates = &estimator->rates;
    const struct loop *loop = body->loop;
    struct iteration iteration = iteration_of(estimator, loop);
    double pace = pace_of(rates, &iteration);
    double chain = loop->children.count ? 0 : chain_of(rates, &iteration);
    /* A compiler vectorizes a floating-point sum only if it may reorder it. */
    if (vector_bytes && !loop->children.count && !iteration.is_packed && iteration.element_bytes &&
        (chain <= pace || estimator->options->reassociate)) {
        const double lanes = MAX(1, (double)vector_bytes / iteration.element_bytes);
        iteration.divisions *= howmany(vector_bytes, rates->machine->host.divider_bytes);
        pace = pace_of(rates, &iteration) / lanes;
        chain /= lanes;
    }
    chain = MAX(chain, chain_in_memory(rates, lift, body->segment));
    const double hidden = loop->parent ? rates->machine->host.window / MAX(1, iteration.slots) : 0;
    expr issue = times(count, pace);
    if (chain <= pace)
        return (struct core_time){issue, issue};
    expr chained = expr_sub(times(count, chain), amount(estimator, hidden * chain));
    return (struct core_time){issue, most_of(issue, chained)};
}

static void add_runs(struct core_time *total, expr runs, struct core_time each)
{
    total->issue = expr_add(total->issue, expr_mul(runs, each.issue));
    total->chained = expr_add(total->chained, expr_mul(runs, each.chained));
}

static struct core_time nest_time(struct estimator *estimator, const struct lift *lift, expr count,
                                  unsigned vector_bytes)
{
    struct core_time total = loop_time(estimator, lift, &lift->outer, count, vector_bytes);
    VECTOR_EACH(inner, &lift->inners) {
        expr trips =
            noted(estimator, "inner iterations", typical_count(estimator, (*inner)->trips));
        add_runs(&total, count, loop_time(estimator, lift, *inner, trips, vector_bytes));
    }
    return total;
}

struct core_time core_time(struct estimator *estimator, unsigned vector_bytes)
{
    struct core_time total =
        nest_time(estimator, estimator->lift, estimator->iterations, vector_bytes);
    VECTOR_EACH(child, &estimator->lift->children) {
        if (!(*child)->has_run)
            continue;
        estimator->child = *child;
        expr trips = noted(estimator, "inner iterations",
                           typical_count(estimator, (*child)->lift->outer.trips));
        add_runs(&total, estimator->iterations,
                 nest_time(estimator, (*child)->lift, trips, vector_bytes));
    }
    estimator->child = NULL;
    return total;
}

unsigned widest_vector(const struct block *block)
{
    unsigned bytes = 0;
    for (size_t i = 0; i < block->insn_count; i++) {
        struct described_insn description;
        if (block->insns[i].kind != SURVEY_HOST)
            continue;
        describe_insn(block->section, &block->insns[i], false, &description);
        if (description.access_count)
            bytes = MAX(bytes, description.instruction.vector_bytes);
    }
    return bytes;
}
