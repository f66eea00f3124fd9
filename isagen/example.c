/* An operand's position picks its value, so no two in an example are alike. */

#include "config.h"

#include "isagen/example.h"

static struct pim_value example_value(const struct pim_insn *insn, size_t operand)
{
    const struct pim_operand_type *type = insn->opcode->format->operands[operand]->type;
    const uint32_t count = type->owners ? type->count / type->owners : type->count;
    const uint32_t number = count ? (uint32_t)operand % count : 0;
    if (type->kind == PIM_VECTOR)
        return (struct pim_value){.vector.index = number};
    if (type->kind == PIM_HOST_MEMORY)
        return (struct pim_value){.memory = {.base = 7, .index = PIM_NO_REGISTER, .scale = 1}};
    if (type->kind != PIM_INTEGER)
        return (struct pim_value){.number = number};
    const struct pim_range range = pim_operand_range(insn, operand);
    const int64_t modest = type->bias + 4 * range.step;
    return (struct pim_value){.integer = modest < range.most ? modest : range.most};
}

struct pim_insn example_of(const struct pim_isa *isa, const struct pim_opcode *opcode,
                           uint32_t bytes, uint32_t lane_bytes)
{
    struct pim_insn insn = {isa, opcode, bytes, lane_bytes};
    for (size_t i = 0; i < opcode->format->operand_count; i++) {
        insn.values[i] = example_value(&insn, i);
        insn.values[i].present = !opcode->format->operands[i]->optional;
    }
    return insn;
}

struct size_limits example_sizes(const struct pim_isa *isa, const struct pim_opcode *opcode,
                                 uint32_t lane_bytes)
{
    struct size_limits limits = {0};
    for (size_t i = 0; opcode->format->has_size && i < isa->sizes.count; i++) {
        const uint32_t bytes = isa->sizes.selections[i].bytes;
        if (bytes >= lane_bytes && (!limits.smallest || bytes < limits.smallest))
            limits.smallest = bytes;
        if (bytes >= lane_bytes && bytes > limits.largest)
            limits.largest = bytes;
    }
    return limits;
}

const char *example_text(struct arena *arena, const struct pim_insn *insn)
{
    const size_t size = pim_print(insn, PIM_SYNTAX_INTEL, NULL, 0) + 1;
    char *text = ARENA_NEW(arena, char, size);
    pim_print(insn, PIM_SYNTAX_INTEL, text, size);
    return text;
}
