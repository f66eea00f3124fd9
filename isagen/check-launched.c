/* The tools know a launched ISA only by its attributes. These checks make sure that
   each attribute comes with what the tools then look for. */

#include "config.h"

#include "isagen/reader.h"
#include "libisa/operand.h"

#include <inttypes.h>
#include <string.h>

#define entry_error(reader, opcode, ...)                                                           \
    diag_error_at((reader)->statement.diag, entry_place(reader, opcode), __VA_ARGS__)

static size_t slots_of_kind(const struct pim_isa *isa, unsigned kind)
{
    size_t count = 0;
    for (size_t i = 0; i < isa->slot_count; i++)
        count += isa->slots[i].kind == kind;
    return count;
}

static bool has_role(const struct pim_opcode *opcode, enum pim_role role)
{
    for (size_t i = 0; i < opcode->format->operand_count; i++)
        if (opcode->format->operands[i]->role == role)
            return true;
    return false;
}

static bool steers(const struct pim_opcode *opcode)
{
    return opcode->flow != PIM_FLOW_NEXT;
}

static bool counts(const struct pim_opcode *opcode)
{
    return has_role(opcode, PIM_ROLE_COUNT);
}

/* A word has one program counter and one count, so only one of its atoms may set each. */
static bool check_alone(struct reader *reader, const struct pim_opcode *opcode,
                        bool (*has)(const struct pim_opcode *), const char *what)
{
    if (!has(opcode))
        return true;
    const struct pim_opcode *first = reader->isa->opcodes;
    while (!has(first))
        first++;
    const unsigned kind = opcode->format->slot_kind;
    return (slots_of_kind(reader->isa, kind) <= 1 && first->format->slot_kind == kind) ||
           entry_error(reader, opcode, "%s has %s, which only one slot of a word may have",
                       opcode->name, what);
}

static bool check_flow(struct reader *reader, const struct pim_opcode *opcode)
{
    size_t targets = 0;
    for (size_t i = 0; i < opcode->format->operand_count; i++)
        targets += opcode->format->operands[i]->type->pc_relative;
    if (targets != 1 && (opcode->flow == PIM_FLOW_JUMP || opcode->flow == PIM_FLOW_BRANCH ||
                         opcode->flow == PIM_FLOW_CALL))
        return entry_error(reader, opcode, "%s needs one pc-relative operand, for its target",
                           opcode->name);
    return opcode->flow != PIM_FLOW_BRANCH || !opcode->expression ||
           strstr(opcode->expression, "TAKEN") ||
           entry_error(reader, opcode, "%s is a branch, so its expression must set TAKEN",
                       opcode->name);
}

static bool check_access(struct reader *reader, const struct pim_opcode *opcode)
{
    return opcode->memory != PIM_MEMORY_NONE || !has_role(opcode, PIM_ROLE_BASE) ||
           entry_error(reader, opcode,
                       "%s has an operand with role=base, so it needs memory=", opcode->name);
}

static bool check_limit(struct reader *reader, const struct pim_opcode *opcode, size_t position,
                        int64_t most)
{
    const struct pim_operand *operand = opcode->format->operands[position];
    if (operand->type->kind != PIM_INTEGER)
        return true;
    const struct pim_insn insn = {reader->isa, opcode, 0, opcode->lane_types[0].bytes};
    const struct pim_range range = pim_operand_range(&insn, position);
    return (range.least >= 0 && range.most <= most) ||
           entry_error(reader, opcode,
                       "operand '%s' goes from %" PRId64 " to %" PRId64
                       ", but the registers allow only 0 to %" PRId64,
                       operand->name, range.least, range.most, most);
}

static bool check_elements(struct reader *reader, const struct pim_opcode *opcode, size_t position)
{
    const struct pim_format *format = opcode->format;
    const struct pim_operand *operand = format->operands[position];
    if (operand->role == PIM_ROLE_COUNT)
        return check_limit(reader, opcode, position, pim_longest_register(reader->isa));
    if (operand->role == PIM_ROLE_ELEMENT) {
        const unsigned elements = position ? format->operands[position - 1]->type->elements : 0;
        return elements > 1 ? check_limit(reader, opcode, position, elements - 1)
                            : entry_error(reader, opcode,
                                          "operand '%s' has role=element, so a register with "
                                          "elements must come before it",
                                          operand->name);
    }
    const bool is_picked = position + 1 < format->operand_count &&
                           format->operands[position + 1]->role == PIM_ROLE_ELEMENT;
    return operand->type->elements <= 1 || is_picked || format->repeats || !opcode->expression ||
           entry_error(reader, opcode, "operand '%s' has %u elements, so format '%s' needs repeats",
                       operand->name, operand->type->elements, format->name);
}

static bool check_owners(struct reader *reader, const struct pim_opcode *opcode,
                         const struct pim_operand_type *type)
{
    const unsigned kind = opcode->format->slot_kind;
    const struct pim_slot *slot = &reader->isa->slots[kind ? kind - 1 : 0];
    const size_t slots = slots_of_kind(reader->isa, kind);
    return !slot->owner_name || !type->owners || type->owners == slots ||
           entry_error(reader, opcode, "type '%s' has %u owners, but there are %zu %s slots",
                       type->name, type->owners, slots, slot->name);
}

static bool check_distinct(struct reader *reader, const struct pim_opcode *opcode,
                           const struct pim_operand *a, const struct pim_operand *b)
{
    if (strcmp(a->variable, b->variable) == 0)
        return entry_error(reader, opcode, "operands '%s' and '%s' are both the variable '%s'",
                           a->name, b->name, a->variable);
    return a->type != b->type || !a->type->relocation ||
           entry_error(reader, opcode, "relocation %" PRIu32 " could mean either '%s' or '%s'",
                       a->type->relocation, a->name, b->name);
}

static bool check_entry(struct reader *reader, const struct pim_opcode *opcode)
{
    const struct pim_format *format = opcode->format;
    for (size_t i = 0; i < format->operand_count; i++) {
        if (!check_elements(reader, opcode, i) ||
            !check_owners(reader, opcode, format->operands[i]->type))
            return false;
        for (size_t j = 0; j < i; j++)
            if (!check_distinct(reader, opcode, format->operands[j], format->operands[i]))
                return false;
    }
    return check_flow(reader, opcode) && check_access(reader, opcode) &&
           check_alone(reader, opcode, steers, "flow=") &&
           check_alone(reader, opcode, counts, "role=count");
}

void check_launched(struct reader *reader)
{
    const struct pim_isa *isa = reader->isa;
    const struct pim_opcode *failed = NULL;
    for (const struct pim_opcode *opcode = isa->opcodes; opcode < isa->opcodes + isa->opcode_count;
         opcode++)
        if (!(failed && same_line(failed, opcode)) && !check_entry(reader, opcode))
            failed = opcode;
}
