/* SPDX-License-Identifier: MIT */
/* Everything about a block that does not depend on its addresses, worked out once.

   Its instructions become steps with short lists of registers. Its pace is set by whichever
   it needs most of: issue slots, load ports, store ports, vector ports or the divider. */

#include "config.h"

#include "sim/model/core-state.h"

#include <string.h>

#define FLAGS (UINT64_C(1) << CORE_FLAGS)

/* What a block asks of each resource. */
struct demand {
    uint64_t loads, stores, bytes, vector_operations, divisions;
};

static uint32_t latency_of(const struct pim_machine *machine, enum core_class class)
{
    const uint32_t cycles[CORE_CLASSES] = {
        [CORE_INT_ALU] = machine->host.latency.int_alu,
        [CORE_INT_MUL] = machine->host.latency.int_mul,
        [CORE_INT_DIV] = machine->host.latency.int_div,
        [CORE_FP_ADD] = machine->host.latency.fp_add,
        [CORE_FP_MUL] = machine->host.latency.fp_mul,
        [CORE_FP_DIV] = machine->host.latency.fp_div,
        [CORE_VECTOR_ALU] = machine->host.latency.vector_alu,
        [CORE_SHUFFLE] = machine->host.latency.shuffle,
        [CORE_CONVERT] = machine->host.latency.convert,
    };
    return cycles[class < CORE_CLASSES ? class : CORE_INT_ALU];
}

/* Lists the lowest registers of SET. What the few instructions with more lose is a mask,
   the flags, or the likes of cpuid's results: seldom the critical chain. */
static void list_registers(uint8_t *list, size_t length, uint64_t set, uint8_t padding)
{
    memset(list, padding, length);
    set &= (UINT64_C(1) << CORE_REGISTERS) - 1;
    for (size_t i = 0; i < length && set; i++, set &= set - 1)
        list[i] = (uint8_t)__builtin_ctzll(set);
}

static enum step_shape shape_of(const struct core_instruction *instruction)
{
    const int addresses = instruction->loads + instruction->stores;
    if (addresses == 0)
        return NO_ACCESS;
    if (addresses > 1 || instruction->updates || instruction->streams)
        return ANY_ACCESSES;
    return instruction->loads ? ONE_LOAD : ONE_STORE;
}

static struct step make_step(const struct pim_machine *machine,
                             const struct core_instruction *instruction)
{
    struct step step = {
        .latency_ps = host_ps(machine, latency_of(machine, instruction->class), 1),
        .loads = instruction->loads,
        .stores = instruction->stores,
        .access_bytes = instruction->access_bytes ? instruction->access_bytes : 1,
        .updates = instruction->updates,
        .streams = instruction->streams,
        .shape = (uint8_t)shape_of(instruction),
    };
    list_registers(step.sources, STEP_SOURCES, instruction->reads, ALWAYS_READY);
    list_registers(step.address_sources, STEP_ADDRESS_SOURCES, instruction->address_reads,
                   ALWAYS_READY);
    list_registers(step.results, STEP_RESULTS, instruction->writes, NEVER_READ);
    return step;
}

/* A comparison and the conditional jump after it take one slot. */
static bool fuses(const struct core_instruction *first, const struct core_instruction *second)
{
    return first->class == CORE_INT_ALU && (first->writes & FLAGS) && !first->updates &&
           second->reads == FLAGS && !second->writes && !second->loads && !second->stores;
}

static void add_demand(const struct pim_machine *machine, struct demand *demand,
                       const struct core_instruction *instruction)
{
    const uint64_t stores = instruction->stores + (instruction->updates ? instruction->loads : 0U);
    demand->loads += instruction->loads;
    demand->stores += stores;
    demand->bytes += (instruction->loads + stores) * instruction->access_bytes;
    demand->vector_operations += instruction->class >= CORE_FP_ADD;
    if (instruction->class == CORE_INT_DIV || instruction->class == CORE_FP_DIV)
        demand->divisions += later(1, instruction->vector_bytes / machine->host.divider_bytes);
}

static uint64_t issue_time(const struct pim_machine *machine, const struct demand *demand,
                           size_t slots)
{
    const uint64_t bounds[] = {
        host_ps(machine, slots, machine->host.issue_width),
        host_ps(machine, demand->loads, machine->host.load_ports),
        host_ps(machine, demand->stores, machine->host.store_ports),
        host_ps(machine, demand->bytes, machine->host.l1.bytes_per_cycle),
        host_ps(machine, demand->vector_operations, machine->host.vector_ports),
        host_ps(machine, demand->divisions * machine->host.divider_cycles, 1),
    };
    uint64_t longest = 0;
    for (size_t i = 0; i < sizeof bounds / sizeof *bounds; i++)
        longest = later(longest, bounds[i]);
    return longest;
}

/* A jump, or a comparison that only its jump reads, takes a slot and delays nothing else. */
static bool is_idle(const struct core_instruction *instruction, bool is_fused)
{
    if (instruction->loads || instruction->stores)
        return false;
    return is_fused ? instruction->writes == FLAGS
                    : instruction->class == CORE_MOVE && !instruction->writes;
}

static size_t packet_limit(const struct pim_machine *machine)
{
    return machine->host.window < MAX_PACKET ? machine->host.window : MAX_PACKET;
}

/* On entry each step's PACKET is its own slots. */
static void form_packets(const struct pim_machine *machine, struct step *steps, size_t count,
                         size_t slots, uint64_t total_ps)
{
    size_t issued = 0, open = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t own = steps[i].packet;
        steps[i].issue_ps = total_ps * (issued + own) / slots - total_ps * issued / slots;
        issued += own;
        open += own;
        const bool ends = i + 1 == count || open + steps[i + 1].packet > packet_limit(machine);
        steps[i].packet = ends ? (uint8_t)open : 0;
        open -= steps[i].packet;
    }
}

size_t pimsim_core_make_steps(const struct pim_machine *machine, struct step *steps,
                              const struct core_instruction *instructions, size_t count)
{
    struct demand demand = {0};
    size_t made = 0, slots = 0;
    for (size_t i = 0; i < count; i++, slots++) {
        const struct core_instruction *instruction = &instructions[i];
        const bool is_fused = i + 1 < count && fuses(instruction, instruction + 1);
        i += is_fused;
        add_demand(machine, &demand, instruction);
        if (made == 0 || !is_idle(instruction, is_fused) ||
            steps[made - 1].packet == packet_limit(machine))
            steps[made++] = make_step(machine, instruction);
        steps[made - 1].packet++;
    }
    form_packets(machine, steps, made, slots, issue_time(machine, &demand, slots));
    return made;
}

size_t pimsim_core_block_size(size_t count)
{
    return sizeof(struct core_block) + count * sizeof(struct step);
}

const struct core_block *pimsim_core_prepare(const struct core *core, void *memory,
                                             const struct core_instruction *instructions,
                                             size_t count)
{
    struct core_block *block = memory;
    block->instruction_count = count;
    block->step_count = pimsim_core_make_steps(&core->machine, block->steps, instructions, count);
    return block;
}
