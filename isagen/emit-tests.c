/* Boundary tests. For every entry and lane, at its smallest and largest size,
   each operand in turn goes to both of its limits and then one step past.
   An "accept" line must encode, decode and print as itself again. */

#include "config.h"

#include "isagen/emit.h"
#include "isagen/example.h"
#include "libisa/host.h"

struct probe {
    struct text *out;
    struct pim_insn insn;
    size_t operand;
};

static void put(const struct probe *probe, bool accept, struct pim_value value)
{
    struct pim_insn insn = probe->insn;
    value.present = true;
    insn.values[probe->operand] = value;
    text_printf(probe->out, "%s %s\n", accept ? "accept" : "reject",
                example_text(probe->out->arena, &insn));
}

static void probe_vector(const struct probe *probe, const struct pim_operand_type *type)
{
    const uint32_t vaults = 1U << type->vault_bits;
    put(probe, true, (struct pim_value){.vector = {vaults - 1, 0}});
    put(probe, true, (struct pim_value){.vector = {0, type->count - 1}});
    put(probe, false, (struct pim_value){.vector = {0, type->count}});
    if (type->vault_bits)
        put(probe, false, (struct pim_value){.vector = {vaults, 0}});
}

static void probe_integer(const struct probe *probe)
{
    const struct pim_range range = pim_operand_range(&probe->insn, probe->operand);
    put(probe, true, (struct pim_value){.integer = range.least});
    put(probe, true, (struct pim_value){.integer = range.most});
    if (range.least == INT64_MIN) {
        put(probe, false, (struct pim_value){.expression = "-0x8000000000000001"});
        put(probe, false, (struct pim_value){.expression = "0x10000000000000000"});
        return;
    }
    put(probe, false, (struct pim_value){.integer = range.least - range.step});
    if (range.most < INT64_MAX)
        put(probe, false, (struct pim_value){.integer = range.most + range.step});
    if (range.step > 1)
        put(probe, false, (struct pim_value){.integer = range.least + 1});
}

static void probe_memory(const struct probe *probe)
{
    const struct pim_memory least = {PIM_NO_REGISTER, PIM_NO_REGISTER, 1};
    const struct pim_memory most = {HOST_GPRS - 1,       HOST_GPRS - 1, 8, true,
                                    PIM_REFERENCE_TPOFF, INT32_MAX,     -1};
    put(probe, true, (struct pim_value){.memory = least});
    put(probe, true, (struct pim_value){.memory = most});
    put(probe, true, (struct pim_value){.memory = {0, 0, 1, .displacement = INT32_MIN}});
    put(probe, false, (struct pim_value){.memory = least, .expression = "-0x80000001"});
    put(probe, false, (struct pim_value){.memory = least, .expression = "0x80000000"});
}

static void probe_operand(const struct probe *probe)
{
    const struct pim_operand_type *type =
        probe->insn.opcode->format->operands[probe->operand]->type;
    if (type->kind == PIM_VECTOR) {
        probe_vector(probe, type);
    } else if (type->kind == PIM_INTEGER) {
        probe_integer(probe);
    } else if (type->kind == PIM_HOST_MEMORY) {
        probe_memory(probe);
    } else {
        put(probe, true, (struct pim_value){.number = 0});
        put(probe, true, (struct pim_value){.number = type->count - 1});
        if (type->kind == PIM_REGISTER)
            put(probe, false, (struct pim_value){.number = type->count});
    }
}

static void probe_insn(struct text *out, struct pim_insn insn)
{
    text_printf(out, "accept %s\n", example_text(out->arena, &insn));
    for (size_t i = 0; i < insn.opcode->format->operand_count; i++)
        probe_operand(&(struct probe){out, insn, i});
}

bool emit_tests(const struct pim_isa *isa, struct text *out, struct diagnostics *diag)
{
    (void)diag;
    for (const struct pim_opcode *opcode = isa->opcodes; opcode < isa->opcodes + isa->opcode_count;
         opcode++) {
        for (size_t i = 0; i == 0 || i < opcode->lane_type_count; i++) {
            const uint32_t lane_bytes = opcode->lane_types[i].bytes;
            const struct size_limits sizes = example_sizes(isa, opcode, lane_bytes);
            probe_insn(out, example_of(isa, opcode, sizes.smallest, lane_bytes));
            if (sizes.largest != sizes.smallest)
                probe_insn(out, example_of(isa, opcode, sizes.largest, lane_bytes));
        }
    }
    return true;
}
