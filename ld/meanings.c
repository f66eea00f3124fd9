/* An expression is compiled. Folds and run= functions are the simulator's own, so a
   user's entry must give them the operands that they expect. */

#include "config.h"

#include "ld/meanings.h"

#include "isagen/compile.h"

#include <string.h>

static bool same_use(const struct pim_operand *a, const struct pim_operand *b)
{
    return a->type->kind == b->type->kind && a->reads == b->reads && a->writes == b->writes &&
           a->half == b->half && a->role == b->role && (!a->optional || b->optional) &&
           a->type->lane_sized == b->type->lane_sized &&
           a->type->below_lanes == b->type->below_lanes;
}

static bool has_lane(const struct pim_opcode *opcode, uint8_t bytes)
{
    for (size_t i = 0; i < opcode->lane_type_count; i++)
        if (opcode->lane_types[i].bytes == bytes)
            return true;
    return false;
}

/* A launched access goes by its operands' roles, whatever their order. One more is the data. */
static bool has_access_operands(const struct pim_opcode *opcode)
{
    const struct pim_format *format = opcode->format;
    size_t data_count = 0;
    bool fits = opcode->lane_type_count > 0;
    for (size_t i = 0; i < format->operand_count; i++) {
        const struct pim_operand *operand = format->operands[i];
        const bool is_data = operand->role == PIM_ROLE_PLAIN;
        if (is_data || operand->role == PIM_ROLE_INDEX || operand->role == PIM_ROLE_MASK)
            fits &= operand->type->kind == PIM_REGISTER &&
                    (!format->repeats || operand->type->elements > 1);
        if (is_data)
            fits &= !operand->optional && operand->writes == (opcode->memory == PIM_MEMORY_LOAD);
        data_count += is_data;
    }
    return fits && data_count == 1;
}

static bool can_borrow(const struct pim_opcode *borrower, const struct pim_opcode *lender)
{
    if (borrower->memory != lender->memory)
        return false;
    if (lender->memory != PIM_MEMORY_NONE && lender->memory != PIM_MEMORY_FENCE)
        return has_access_operands(borrower);
    const struct pim_format *own = borrower->format, *lent = lender->format;
    bool fits = own->operand_count <= lent->operand_count &&
                !borrower->lane_type_count == !lender->lane_type_count;
    for (size_t i = 0; i < lent->operand_count; i++)
        fits &= i < own->operand_count ? same_use(own->operands[i], lent->operands[i])
                                       : lent->operands[i]->optional;
    for (size_t i = 0; i < borrower->lane_type_count; i++)
        fits &= has_lane(lender, borrower->lane_types[i].bytes);
    return fits;
}

static bool check_function(const struct description *description, const struct pim_opcode *opcode,
                           struct diagnostics *diag)
{
    const struct pim_opcode *lender = NULL;
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++)
        for (size_t i = 0; i < (*isa)->opcode_count; i++) {
            const struct pim_opcode *other = &(*isa)->opcodes[i];
            if ((*isa)->model != description->isa->model || !other->function ||
                strcmp(other->function, opcode->function) != 0)
                continue;
            if (can_borrow(opcode, other))
                return true;
            lender = other;
        }
    const struct place place = file_place_in_line(&description->file, opcode->line, 0);
    return lender ? diag_error_at(diag, place, "run=%s needs operands and lanes like those of %s",
                                  opcode->function, lender->name)
                  : diag_error_at(diag, place,
                                  "the simulator has no function '%s' for run=", opcode->function);
}

/* Is it a result, then this many sources of its width, and perhaps a count? */
static bool is_lanewise(const struct pim_format *format, size_t sources)
{
    bool fits = format->operand_count > sources;
    for (size_t i = 0; i < format->operand_count; i++) {
        const struct pim_operand *operand = format->operands[i];
        fits &= i > sources
                    ? operand->role == PIM_ROLE_COUNT
                    : operand->type->kind == PIM_VECTOR && !operand->half && !operand->optional &&
                          operand->writes == (i == 0) && operand->reads == (i > 0);
    }
    return fits;
}

static bool check_entry(const struct description *description, const struct pim_opcode *opcode,
                        struct diagnostics *diag)
{
    if (opcode->function)
        return check_function(description, opcode, diag);
    return !opcode->folds ||
           (is_lanewise(opcode->format, 1) && is_lanewise(opcode->folds->format, 2)) ||
           diag_error_at(diag, file_place_in_line(&description->file, opcode->line, 0),
                         "to run, %s needs just a result and a source, and %s a result and two",
                         opcode->name, opcode->folds->name);
}

bool meanings_compile(struct arena *arena, struct meanings *meanings, struct diagnostics *diag)
{
    for (size_t next = meanings->objects.count; next < meanings->descriptions.count; next++) {
        const struct description *description = meanings->descriptions.items[next];
        const struct pim_isa *own = description->own;
        bool ok = true;
        for (size_t i = 0; i < next; i++)
            if (meanings->descriptions.items[i]->own->tag == own->tag)
                ok = diag_error(diag, "'%s' and '%s' hash to one tag; change a comment in either",
                                meanings->descriptions.items[i]->file.name, description->file.name);
        for (size_t i = 0; i < own->opcode_count; i++)
            ok &= check_entry(description, &own->opcodes[i], diag);
        const char *object = ok ? description_compile(arena, description, diag) : NULL;
        if (!object)
            return false;
        VECTOR_PUSH(arena, &meanings->objects, object);
    }
    return true;
}
