/* Dependences through registers are the pipeline rules'. Two accesses to memory
   keep their order unless both are loads, or they start from the same value of
   one register and their constant offsets and strides keep them apart. */

#include "config.h"

#include "opt/pack/depend.h"

#include <sys/param.h>

enum { PS_PER_MICROSECOND = 1000000 };

/* The bytes from LOW up to HIGH, counted from what the base register held at step SINCE. */
struct extent {
    const struct pim_operand_type *type; /* the base's; NULL if the bytes are not known */
    uint32_t number;
    size_t since;
    int64_t low, high;
    int64_t after; /* where the access leaves the base */
};

static const struct pim_value *value_in_role(const struct pim_insn *atom, enum pim_role role,
                                             const struct pim_operand **operand)
{
    const struct pim_format *format = atom->opcode->format;
    for (size_t i = 0; i < format->operand_count; i++) {
        *operand = format->operands[i];
        if ((*operand)->role == role && atom->values[i].present)
            return &atom->values[i];
    }
    return NULL;
}

/* Leaves *NUMBER alone if there is no such operand. False if it is not a modest constant. */
static bool constant_in_role(const struct pim_insn *atom, enum pim_role role, int64_t *number)
{
    const struct pim_operand *operand = NULL;
    const struct pim_value *value = value_in_role(atom, role, &operand);
    if (!value)
        return true;
    if (operand->type->kind != PIM_INTEGER || value->expression)
        return false;
    *number = value->integer;
    return *number >= INT32_MIN && *number <= INT32_MAX;
}

static size_t writes_of(const struct pim_insn *atom, const struct extent *base)
{
    const struct pim_format *format = atom->opcode->format;
    size_t count = 0;
    for (size_t i = 0; i < format->operand_count; i++)
        count += format->operands[i]->writes && format->operands[i]->type == base->type &&
                 atom->values[i].number == base->number;
    return count;
}

/* Follows the base back through the accesses that moved it by a known amount. */
static int64_t find_start(const struct block *block, const struct extent *extents, size_t index,
                          struct extent *extent)
{
    for (extent->since = index; extent->since; extent->since--) {
        const struct extent *before = &extents[extent->since - 1];
        const struct pim_insn *atom = block->steps[extent->since - 1].operation;
        const size_t writes = writes_of(atom, extent);
        if (!writes)
            continue;
        const struct pim_operand *base = NULL;
        if (writes > 1 || before->type != extent->type || before->number != extent->number ||
            !value_in_role(atom, PIM_ROLE_BASE, &base) || !base->writes)
            return 0;
        extent->since = before->since;
        return before->after;
    }
    return 0;
}

static struct extent extent_of(const struct block *block, const struct extent *extents,
                               size_t index)
{
    const struct step *step = &block->steps[index];
    const struct pim_insn *atom = step->operation;
    const struct pim_operand *base = NULL, *indices = NULL;
    const struct pim_value *value = value_in_role(atom, PIM_ROLE_BASE, &base);
    const int64_t bytes =
        atom->opcode->lane_type_count == 1 ? atom->opcode->lane_types[0].bytes : 0;
    int64_t offset = 0, stride = bytes;
    if (!value || !bytes || base->type->elements > 1 || step->repeat.least != step->repeat.most ||
        value_in_role(atom, PIM_ROLE_INDEX, &indices) ||
        !constant_in_role(atom, PIM_ROLE_OFFSET, &offset) ||
        !constant_in_role(atom, PIM_ROLE_STRIDE, &stride))
        return (struct extent){0};
    struct extent extent = {base->type, value->number};
    const int64_t start = find_start(block, extents, index, &extent);
    const int64_t reach = stride * ((int64_t)step->repeat.most - 1);
    extent.low = start + offset + MIN(reach, 0);
    extent.high = start + offset + MAX(reach, 0) + bytes;
    extent.after = start + stride * step->repeat.most;
    return extent;
}

static bool are_apart(const struct extent *a, const struct extent *b)
{
    return a->type && a->type == b->type && a->number == b->number && a->since == b->since &&
           (a->high <= b->low || b->high <= a->low);
}

/* A word's accesses take turns, slot by slot within each element. So only an access of one
   element is sure to be over before that of a later slot starts. */
static enum order memory_order(const struct step *first, const struct step *second, bool apart)
{
    const enum pim_memory_use earlier = first->operation->opcode->memory;
    const enum pim_memory_use later = second->operation->opcode->memory;
    if (earlier == PIM_MEMORY_NONE || later == PIM_MEMORY_NONE)
        return ORDER_FREE;
    if (earlier == PIM_MEMORY_FENCE || later == PIM_MEMORY_FENCE)
        return ORDER_LATER_WORD;
    if (apart || (earlier == PIM_MEMORY_LOAD && later == PIM_MEMORY_LOAD))
        return ORDER_FREE;
    return first->repeat.most > 1 || later == PIM_MEMORY_LOAD ? ORDER_LATER_WORD : ORDER_LATER_SLOT;
}

/* The quickest that a load can be: to a near vault, through a closed row and back. */
static uint32_t load_cycles(const struct pim_machine *machine)
{
    const uint64_t ps = UINT64_C(2) * machine->lane.local_ps + machine->dram.controller_ps +
                        machine->dram.trcd_ps + machine->dram.tcl_ps + machine->dram.burst_ps;
    return (uint32_t)MIN(ps * machine->lane.clock_mhz / PS_PER_MICROSECOND, UINT16_MAX);
}

/* Is a register that LOAD fills one that USER reads? Its base does not wait for memory. */
static bool uses_loaded(const struct pim_insn *load, const struct pim_insn *user)
{
    const struct pim_format *made = load->opcode->format, *used = user->opcode->format;
    for (size_t i = 0; i < made->operand_count; i++)
        for (size_t j = 0; j < used->operand_count; j++)
            if (made->operands[i]->writes && made->operands[i]->role != PIM_ROLE_BASE &&
                used->operands[j]->type == made->operands[i]->type && user->values[j].present &&
                user->values[j].number == load->values[i].number)
                return true;
    return false;
}

static void add_registers(const struct pim_machine *machine, struct edge *edge,
                          const struct step *first, const struct pim_insn *earlier,
                          const struct step *second, const struct pim_insn *later)
{
    if (!earlier || !later)
        return;
    const struct spacing spacing =
        pipeline_spacing(machine, earlier, first->repeat.most, later, second->repeat.most);
    if (!spacing.dependences)
        return;
    /* A word whose count is in a register lasts until its last element has started. */
    const uint32_t cycles = first->repeat.least == first->repeat.most
                                ? spacing.cycles
                                : MIN(spacing.cycles, pipeline_latency(machine, earlier->opcode));
    const enum order order = cycles ? ORDER_LATER_WORD : ORDER_NOT_BEFORE;
    edge->order = MAX(edge->order, order);
    edge->cycles = MAX(edge->cycles, cycles);
    if (earlier->opcode->interlocked && uses_loaded(earlier, later))
        edge->stall = load_cycles(machine);
}

static struct edge edge_between(const struct pim_machine *machine, const struct step *earlier,
                                const struct step *later, bool apart)
{
    struct edge edge = {memory_order(earlier, later, apart)};
    if (later->flow != PIM_FLOW_NEXT && edge.order == ORDER_FREE)
        edge.order = ORDER_NOT_BEFORE;
    add_registers(machine, &edge, earlier, earlier->operation, later, later->operation);
    add_registers(machine, &edge, earlier, earlier->operation, later, later->count);
    add_registers(machine, &edge, earlier, earlier->count, later, later->operation);
    return edge;
}

struct graph graph_build(struct arena *arena, const struct pim_machine *machine,
                         const struct block *block)
{
    const size_t count = block->count;
    struct graph graph = {block, ARENA_NEW(arena, struct edge, count * (count - 1) / 2)};
    struct extent *extents = ARENA_NEW(arena, struct extent, count);
    for (size_t later = 0; later < count; later++) {
        extents[later] = extent_of(block, extents, later);
        for (size_t earlier = 0; earlier < later; earlier++) {
            const struct edge edge = *graph_edge(&graph, earlier, later) =
                edge_between(machine, &block->steps[earlier], &block->steps[later],
                             are_apart(&extents[earlier], &extents[later]));
            graph.horizon = MAX(graph.horizon, edge.cycles);
        }
    }
    return graph;
}
