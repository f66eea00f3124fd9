/* SPDX-License-Identifier: MIT */
/* Built-in meanings are in the lane loops that suit this host. A user's are in the program, all
   but those that a built-in entry has already. */

#include "config.h"

#include "sim/runtime/dialect.h"

#include "sim/runtime/image.h"

#include <string.h>

const char *pimsim_find_dialect(const struct image *image, uint32_t tag, struct dialect *dialect)
{
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++) {
        if ((*isa)->tag == tag) {
            *dialect = (struct dialect){*isa, NULL};
            return NULL;
        }
    }
    const char *failure = NULL;
    const struct carried_isa *carried = pimsim_image_carried(image, tag, &failure);
    const bool has_avx2 = pimsim_simd.isas != pimsim_simd_sse2.isas;
    if (carried)
        *dialect = (struct dialect){carried->isa, has_avx2 ? carried->avx2 : carried->sse2};
    return failure;
}

static meaning *built_in(const struct pim_isa *isa, size_t opcode, size_t type)
{
    for (const struct isa_meanings *set = pimsim_simd.isas; set; set = set->next)
        if (set->tag == isa->tag)
            return set->opcodes[opcode][type];
    return NULL;
}

static bool is_same_text(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

/* An extension inherits an entry, or a user's entry borrows its run= function. */
static bool lends_meaning(const struct pim_opcode *lender, const struct pim_opcode *opcode)
{
    return is_same_text(lender->function, opcode->function) ||
           (is_same_text(lender->expression, opcode->expression) &&
            is_same_text(lender->name, opcode->name) &&
            is_same_text(lender->format->name, opcode->format->name));
}

meaning *pimsim_meaning_of(const struct dialect *dialect, const struct pim_opcode *opcode,
                           uint32_t lane_bytes)
{
    const size_t index = (size_t)(opcode - dialect->isa->opcodes);
    const size_t type = lane_type_of(opcode, lane_bytes);
    if (!dialect->carried)
        return built_in(dialect->isa, index, type);
    if (dialect->carried[index][type])
        return dialect->carried[index][type];
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++)
        for (size_t i = 0; (*isa)->model == dialect->isa->model && i < (*isa)->opcode_count; i++)
            if (lends_meaning(&(*isa)->opcodes[i], opcode))
                return built_in(*isa, i, opcode->function ? 0 : type);
    return NULL;
}
