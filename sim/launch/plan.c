/* SPDX-License-Identifier: MIT */
/* Turns a word into a plan: drops its empty atoms, and settles all that does not change from
   one execution to the next. Only the table's roles and flows say what an atom is. */

#include "config.h"

#include "sim/launch/fault.h"
#include "sim/launch/program.h"
#include "sim/runtime/system.h"

#include <string.h>

#define ONES_4 1, 1, 1, 1
#define ONES_16 ONES_4, ONES_4, ONES_4, ONES_4

/* It stands in for a mask that is left out. */
static _Alignas(64) const uint64_t every_element[MAX_ELEMENTS] = {ONES_16, ONES_16, ONES_16,
                                                                  ONES_16};

struct planner {
    const struct program *program;
    const struct dialect *dialect;
    struct plan *plan;
    uint32_t most_count; /* that every repeating atom has the elements for */
    size_t action_count, written_count;
    uint32_t written[MAX_COPIES]; /* first cells of what the actions so far write */
    struct copy copies[MAX_COPIES];
};

static void *keep(const void *items, size_t bytes)
{
    return memcpy(pimsim_allocate(bytes), items, bytes);
}

static const struct pim_operand *operand_at(const struct pim_insn *atom, size_t position)
{
    const struct pim_format *format = atom->opcode->format;
    return position < format->operand_count ? format->operands[position] : NULL;
}

static bool has_role(const struct pim_insn *atom, size_t position, enum pim_role role)
{
    return operand_at(atom, position) && operand_at(atom, position)->role == role;
}

static uint32_t cell_of(const struct planner *planner, const struct pim_insn *atom, size_t position)
{
    const struct pim_operand_type *type = operand_at(atom, position)->type;
    return pimsim_bank_of(planner->program, type)->first_cell +
           atom->values[position].number * type->elements;
}

/* The cell at which the register at CELL still has its value from before the word. */
static uint32_t as_before(struct planner *planner, uint32_t cell, uint32_t cells)
{
    for (size_t i = 0; i < planner->written_count; i++) {
        if (planner->written[i] != cell)
            continue;
        const uint32_t copy = planner->plan->copy_count++;
        planner->copies[copy] =
            (struct copy){cell, planner->program->register_cells + copy * MAX_ELEMENTS, cells};
        return planner->copies[copy].to;
    }
    return cell;
}

/* The element that a constant picks of the register at POSITION, or else 0. */
static uint32_t fixed_element(const struct pim_insn *atom, size_t position)
{
    if (!has_role(atom, position + 1, PIM_ROLE_ELEMENT) ||
        operand_at(atom, position + 1)->type->kind == PIM_REGISTER)
        return 0;
    return (uint32_t)((uint64_t)atom->values[position + 1].integer %
                      operand_at(atom, position)->type->elements);
}

static bool is_stepped_through(const struct pim_insn *atom, size_t position)
{
    return atom->opcode->format->repeats && operand_at(atom, position)->type->elements > 1 &&
           !has_role(atom, position + 1, PIM_ROLE_ELEMENT);
}

static void place_register(struct planner *planner, struct action *action,
                           const struct pim_insn *atom, size_t position)
{
    const struct pim_operand *operand = operand_at(atom, position);
    const uint32_t elements = operand->type->elements;
    uint32_t cell = cell_of(planner, atom, position);
    /* Addresses are worked out before any atom runs. */
    const bool is_read_early = atom->opcode->memory && operand->role != PIM_ROLE_PLAIN;
    if (operand->reads && !operand->writes && !is_read_early)
        cell = as_before(planner, cell, elements);
    if (is_stepped_through(atom, position) && elements < planner->most_count)
        planner->most_count = elements;
    action->in_lane[position] = UINTPTR_MAX;
    action->offsets[position] = (cell + fixed_element(atom, position)) * sizeof(uint64_t);
}

static void place_constant(struct planner *planner, struct action *action,
                           const struct pim_insn *atom, size_t position)
{
    const struct pim_image *image = planner->program->image;
    const struct pim_operand_type *type = operand_at(atom, position)->type;
    const struct pim_value *value = &atom->values[position];
    int64_t constant = type->kind == PIM_CHOICE ? value->number : value->integer;
    if (type->indirect && (uint64_t)constant >= image->slots.count)
        pimsim_fail_lane("the image has no address number %jd", (intmax_t)constant);
    if (type->indirect)
        constant = (int64_t)pim_image_addresses(image)[constant];
    if (type->pc_relative)
        constant += (int64_t)planner->plan->word.index * image->word_bytes;
    if (type->pc_relative && atom->opcode->flow)
        planner->plan->target = constant;
    action->constants[position] = constant;
    action->offsets[position] = (uintptr_t)&action->constants[position];
}

static void note_role(struct planner *planner, struct action *action, const struct pim_insn *atom,
                      int8_t position)
{
    const struct pim_operand *operand = operand_at(atom, (size_t)position);
    const bool is_register = operand->type->kind == PIM_REGISTER;
    switch (operand->role) {
    case PIM_ROLE_PLAIN:
        if (is_register && action->data == NO_POSITION)
            action->data = position;
        break;
    case PIM_ROLE_COUNT:
        if (is_register)
            planner->plan->count_cell = (int32_t)cell_of(planner, atom, (size_t)position);
        else
            planner->plan->count = (uint32_t)action->constants[position];
        break;
    case PIM_ROLE_ELEMENT:
        if (is_register && position > 0) {
            action->picker = position;
            action->picked_elements =
                (uint8_t)operand_at(atom, (size_t)position - 1)->type->elements;
        }
        break;
    case PIM_ROLE_BASE:
        action->base = position;
        action->moves_base = operand->writes;
        break;
    case PIM_ROLE_MASK:
        action->mask = position;
        planner->plan->has_masks = true;
        break;
    case PIM_ROLE_STRIDE:
        action->stride = position;
        break;
    case PIM_ROLE_OFFSET:
        action->offset = position;
        break;
    case PIM_ROLE_INDEX:
        action->index = position;
        break;
    }
}

static bool is_access(const struct pim_insn *atom)
{
    return atom->opcode->memory != PIM_MEMORY_NONE && atom->opcode->memory != PIM_MEMORY_FENCE;
}

/* Does it change anything but the word's count and the program counter? */
static bool has_effect(const struct pim_insn *atom)
{
    bool has = is_access(atom) || atom->opcode->flow == PIM_FLOW_BRANCH ||
               atom->opcode->flow == PIM_FLOW_RETURN;
    for (size_t i = 0; i < atom->opcode->format->operand_count; i++)
        has |= operand_at(atom, i)->writes;
    return has;
}

static void plan_atom(struct planner *planner, const struct pim_insn *atom)
{
    const struct pim_opcode *opcode = atom->opcode;
    struct plan *plan = planner->plan;
    struct action idle,
        *action = has_effect(atom) ? &plan->actions[planner->action_count++] : &idle;
    *action =
        (struct action){.run = pimsim_meaning_of(planner->dialect, opcode, atom->lane_bytes),
                        .opcode = opcode,
                        .repeats = opcode->format->repeats,
                        .atom = (uint8_t)(atom - plan->word.atoms),
                        .element = opcode->lane_types[lane_type_of(opcode, atom->lane_bytes)]};
    action->picker = action->mask = action->data = NO_POSITION;
    action->base = action->stride = action->offset = action->index = NO_POSITION;
    if (opcode->flow)
        plan->flow = opcode->flow;

    for (uint8_t i = 0; i < opcode->format->operand_count; i++) {
        const struct pim_operand *operand = operand_at(atom, i);
        if (operand->optional && !atom->values[i].present) {
            action->offsets[i] = operand->role == PIM_ROLE_MASK ? (uintptr_t)every_element
                                                                : (uintptr_t)&action->constants[i];
            continue;
        }
        if (operand->type->kind == PIM_REGISTER)
            place_register(planner, action, atom, i);
        else
            place_constant(planner, action, atom, i);
        note_role(planner, action, atom, (int8_t)i);
    }
    for (size_t i = 0; i < opcode->format->operand_count; i++)
        if (action->in_lane[i] && operand_at(atom, i)->writes && !has_role(atom, i, PIM_ROLE_BASE))
            planner->written[planner->written_count++] = cell_of(planner, atom, i);

    if (action != &idle && !action->run)
        pimsim_fail_lane("libpimsim has no meaning for %s", opcode->name);
    if (is_access(atom) && !action->element.bytes)
        pimsim_fail_lane("%s needs lanes= to give the size of its accesses", opcode->name);
}

static const struct dialect *dialect_at(const struct program *program, uint32_t address)
{
    const struct pim_image_part *parts = pim_image_items(program->image, program->image->parts);
    size_t part = 0;
    while (part + 1 < program->image->parts.count && parts[part + 1].address <= address)
        part++;
    return &program->dialects[part];
}

static void plan_atoms(struct planner *planner)
{
    struct plan *plan = planner->plan;
    const struct pim_insn *first = plan->word.atoms, *end = first + plan->word.atom_count;
    size_t effects = 0;
    for (const struct pim_insn *atom = first; atom < end; atom++)
        effects += has_effect(atom);
    plan->actions = pimsim_allocate(effects * sizeof *plan->actions);

    for (const struct pim_insn *atom = first; atom < end; atom++)
        if (!is_access(atom))
            plan_atom(planner, atom);
    plan->computation_count = (uint8_t)planner->action_count;
    bool writes = false;
    for (const struct pim_insn *atom = first; atom < end; atom++) {
        if (is_access(atom)) {
            plan_atom(planner, atom);
            plan->access_count++;
            writes |= atom->opcode->memory != PIM_MEMORY_LOAD;
        }
    }
    plan->may_collide = writes && plan->access_count > 1;
}

void pimsim_plan_word(const struct program *program, uint32_t index, struct plan *plan)
{
    const struct pim_image *image = program->image;
    const uint32_t address = index * image->word_bytes;
    struct planner planner = {program, dialect_at(program, address), plan, MAX_ELEMENTS};
    const struct pim_isa *isa = planner.dialect->isa;
    const uint8_t *code = (const uint8_t *)pim_image_items(image, image->code) + address;
    *plan = (struct plan){{isa, image, code, index}, .count = 1, .count_cell = NO_POSITION};

    struct pim_bundle bundle;
    if (!pim_bundle_decode(isa, code, image->word_bytes, &bundle))
        pimsim_fail_lane("this is no instruction of %s, revision %u", isa->name, isa->revision);
    plan->word.atom_count = (uint8_t)pim_atom_count(isa);
    plan->word.atoms = keep(bundle.atoms, plan->word.atom_count * sizeof *bundle.atoms);
    plan_atoms(&planner);

    if (planner.most_count > program->most_elements)
        planner.most_count = program->most_elements;
    if (plan->count_cell != NO_POSITION)
        plan->count = planner.most_count;
    if (plan->count > planner.most_count)
        pimsim_fail_lane("cannot repeat %u times, on %u elements", plan->count, planner.most_count);
    plan->copies = keep(planner.copies, plan->copy_count * sizeof *plan->copies);
}
