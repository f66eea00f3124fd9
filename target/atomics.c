/* An ISA has atomic operations if one of its entries does= a name that says so. */

#include "config.h"

#include "target/atomics.h"

#include <string.h>

static bool has_atomics(const struct pim_isa *isa)
{
    for (size_t i = 0; i < isa->opcode_count; i++) {
        const char *does = isa->opcodes[i].does;
        if (does && (skip_prefix(does, "atomic_") || skip_prefix(does, "posted_")))
            return true;
    }
    return false;
}

/* A user's file may have taken its place, and left its atomics out. */
static bool is_replaced(const struct target *target, const struct pim_isa *builtin)
{
    VECTOR_EACH(description, &target->descriptions)
        if ((*description)->base && strcmp((*description)->base, builtin->name) == 0)
            return true;
    return target_isa_by_name(target, builtin->name) != builtin;
}

void target_add_atomics(struct target *target, struct arena *arena)
{
    VECTOR_EACH(isa, &target->isas)
        if (has_atomics(*isa))
            return;
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++)
        if (has_atomics(*isa) && !is_replaced(target, *isa)) {
            VECTOR_PUSH(arena, &target->isas, *isa);
            return;
        }
}
