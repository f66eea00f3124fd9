/* The loop for one entry of a launched ISA. Every element of a register is a 64-bit cell
   (sim/launch/program.h). An operand that the repeats step through is read and written inside
   the loop, and any other around it, so a scalar that is read and written accumulates. */

#include "config.h"

#include "isagen/emit.h"

struct cell {
    const char *name, *type;
    const char *pointer;
    bool is_mask, is_float;
    unsigned bytes;
};

static struct cell cell_of(struct arena *arena, const struct pim_operand *operand, size_t position,
                           const struct pim_lane_type *lane)
{
    const struct pim_operand_type *type = operand->type;
    enum pim_number_class class = operand->writes ? lane->result : lane->source;
    unsigned bytes = operand->half ? lane->bytes / 2U : lane->bytes;
    const bool is_mask = type->kind == PIM_REGISTER && type->element_bits == 1;
    if (is_mask || (type->kind != PIM_REGISTER && !type->lane_sized)) {
        class = is_mask ? PIM_UNSIGNED : PIM_SIGNED;
        bytes = sizeof(uint64_t);
    }
    return (struct cell){operand->variable,
                         emit_c_type(arena, class, bytes),
                         arena_printf(arena, "cells_%zu_", position),
                         is_mask,
                         class == PIM_FLOAT,
                         bytes};
}

static const char *value_at(struct arena *arena, const struct cell *cell, const char *index)
{
    return arena_printf(arena, "((const %s *)%s)[%s * %zu]", cell->type, cell->pointer, index,
                        sizeof(uint64_t) / cell->bytes);
}

/* A narrow integer is extended as its type says, and a float with zeros. */
static const char *bits_of(struct arena *arena, const struct cell *cell)
{
    if (!cell->is_float)
        return arena_printf(arena, "(uint64_t)(%s%s)", cell->name, cell->is_mask ? " != 0" : "");
    return arena_printf(arena, "(union { %s value; uint%u_t bits; }){%s}.bits", cell->type,
                        8 * cell->bytes, cell->name);
}

static bool is_stepped_through(const struct pim_format *format, size_t position)
{
    return format->repeats && format->operands[position]->type->kind == PIM_REGISTER &&
           format->operands[position]->type->elements > 1 &&
           (position + 1 == format->operand_count ||
            format->operands[position + 1]->role != PIM_ROLE_ELEMENT);
}

/* An element that is masked off gets its old bits back, which lets the compiler blend. */
static void add_stepped(struct loop *loop, const struct pim_operand *operand,
                        const struct cell *cell)
{
    struct arena *arena = loop->setup.arena;
    text_printf(&loop->reads, "        %s %s = %s;\n", cell->type, cell->name,
                operand->reads ? value_at(arena, cell, "LANE_INDEX") : "0");
    if (!operand->writes)
        return;
    text_printf(&loop->reads,
                "        const uint64_t old_%s __attribute__((unused)) = %s[LANE_INDEX];\n",
                cell->pointer, cell->pointer);
    text_printf(&loop->writes, "        %s[LANE_INDEX] = is_active_ ? %s : old_%s;\n",
                cell->pointer, bits_of(arena, cell), cell->pointer);
}

static void add_steady(struct loop *loop, const struct pim_operand *operand,
                       const struct cell *cell)
{
    struct arena *arena = loop->setup.arena;
    const bool is_read = operand->reads || !operand->writes;
    text_printf(&loop->setup, "    %s %s __attribute__((unused)) = %s;\n", cell->type, cell->name,
                is_read ? value_at(arena, cell, "0") : "0");
    if (!operand->writes)
        return;
    text_printf(&loop->writes, "        if (is_active_)\n            *%s = %s;\n", cell->pointer,
                bits_of(arena, cell));
    loop->is_serial = true;
}

const struct pim_operand *build_launched_loop(struct loop *loop, const struct pim_opcode *opcode,
                                              const struct pim_lane_type *lane)
{
    const struct pim_format *format = opcode->format;
    const char *activity = "true";
    for (size_t i = 0; i < format->operand_count; i++) {
        const struct pim_operand *operand = format->operands[i];
        const enum pim_operand_kind kind = operand->type->kind;
        const struct cell cell = cell_of(loop->setup.arena, operand, i, lane);
        if (!cell.type || (kind != PIM_REGISTER && kind != PIM_INTEGER && kind != PIM_CHOICE))
            return operand;
        if (operand->role == PIM_ROLE_ELEMENT)
            continue;
        text_printf(&loop->setup, "    uint64_t *const %s = execution_->operands[%zu];\n",
                    cell.pointer, i);
        if (operand->role == PIM_ROLE_MASK)
            activity = arena_printf(loop->setup.arena, "%s[%s] != 0", cell.pointer,
                                    is_stepped_through(format, i) ? "LANE_INDEX" : "0");
        else if (is_stepped_through(format, i))
            add_stepped(loop, operand, &cell);
        else
            add_steady(loop, operand, &cell);
    }
    if (opcode->flow == PIM_FLOW_BRANCH) {
        text_puts(&loop->setup, "    bool TAKEN = false;\n");
        text_puts(&loop->ending, "    execution_->is_taken = TAKEN;\n");
    }
    loop->is_serial |= !format->repeats || opcode->flow == PIM_FLOW_BRANCH;
    loop->count = format->repeats ? NULL : "1";
    text_printf(&loop->reads, "        const int64_t is_active_ = %s;\n        if (is_active_)\n",
                activity);
    return NULL;
}
