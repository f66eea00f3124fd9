/* SPDX-License-Identifier: MIT */
/* Finds what a file carries for a user's description, and reads the table of an earlier
   release by copying it into today's structures. Those only grow at their ends, and a member
   that a release lacked means nothing when it is zero. */

#include "config.h"

#include "sim/runtime/fma.h"
#include "sim/runtime/image.h"
#include "sim/runtime/system.h"

#include <stdatomic.h>
#include <string.h>

/* The places in CARRIED_LAYOUT. */
enum { LAYOUT_VERSION, ISA_BYTES, OPCODE_BYTES, FORMAT_BYTES, OPERAND_BYTES, TYPE_BYTES };

/* Release 0.1 could run no ISA with slots, but they lie inside struct pim_isa and have grown. */
static const uint32_t layout_0_1[] = {1, 392, 168, 168, 64, 72, 64};
enum { SLOT_BYTES_0_1 = 16, BYTES_AFTER_SLOTS_0_1 = 40 };

struct upgrade {
    const struct upgrade *older;
    const struct carried_isa *original;
    struct carried_isa carried;
    struct pim_isa isa;
};

static void *grown(const void *old, size_t old_bytes, size_t bytes)
{
    return memcpy(pimsim_allocate(bytes), old, old_bytes);
}

static const struct pim_operand_type *upgrade_type(const void *old)
{
    return grown(old, layout_0_1[TYPE_BYTES], sizeof(struct pim_operand_type));
}

static const struct pim_format *upgrade_format(const void *old)
{
    struct pim_format *format = grown(old, layout_0_1[FORMAT_BYTES], sizeof *format);
    for (size_t i = 0; i < format->operand_count; i++) {
        struct pim_operand *operand =
            grown(format->operands[i], layout_0_1[OPERAND_BYTES], sizeof *operand);
        operand->type = upgrade_type(operand->type);
        format->operands[i] = operand;
    }
    return format;
}

static const struct pim_opcode *upgrade_opcodes(const void *old, size_t count)
{
    const size_t old_bytes = layout_0_1[OPCODE_BYTES];
    struct pim_opcode *opcodes = pimsim_allocate(count * sizeof *opcodes);
    for (size_t i = 0; i < count; i++) {
        struct pim_opcode *opcode = &opcodes[i];
        memcpy(opcode, (const char *)old + i * old_bytes, old_bytes);
        opcode->format = upgrade_format(opcode->format);
        if (opcode->folds)
            opcode->folds = &opcodes[((uintptr_t)opcode->folds - (uintptr_t)old) / old_bytes];
    }
    return opcodes;
}

static void upgrade_isa(struct pim_isa *isa, const void *old)
{
    const size_t before_slots = offsetof(struct pim_isa, slots);
    const char *after_slots = (const char *)old + before_slots + PIM_MAX_SLOTS * SLOT_BYTES_0_1;
    memcpy(isa, old, before_slots);
    memcpy((char *)isa + offsetof(struct pim_isa, spelling_capacity), after_slots,
           BYTES_AFTER_SLOTS_0_1);

    isa->opcodes = upgrade_opcodes(isa->opcodes, isa->opcode_count);
    const struct pim_operand_type **types =
        pimsim_allocate(isa->type_count * sizeof(struct pim_operand_type *));
    for (size_t i = 0; i < isa->type_count; i++)
        types[i] = upgrade_type(isa->types[i]);
    isa->types = types;
}

static const struct carried_isa *upgraded(const struct carried_isa *original)
{
    static const struct upgrade *_Atomic newest;

    /* Imports that are still unset mark a library that was just loaded, perhaps where another
       one lay before. */
    if (original->imports->fma)
        for (const struct upgrade *known = newest; known; known = known->older)
            if (known->original == original)
                return &known->carried;

    struct upgrade *upgrade = pimsim_allocate(sizeof *upgrade);
    upgrade->original = original;
    upgrade->carried = *original;
    upgrade->carried.isa = &upgrade->isa;
    upgrade_isa(&upgrade->isa, original->isa);
    upgrade->older = newest;
    while (!atomic_compare_exchange_weak(&newest, &upgrade->older, upgrade))
        continue;
    return &upgrade->carried;
}

static const struct carried_isa *find_note(const struct image *image, uint32_t tag)
{
    for (struct note_cursor cursor = {image}; pimsim_next_note(&cursor, FAT_NOTE_MEANINGS);) {
        const struct fat_meanings_note *note = (const void *)cursor.descriptor;
        if (cursor.size >= sizeof *note && note->tag == tag)
            return (const void *)((uintptr_t)&note->link + (uintptr_t)note->link);
    }
    return NULL;
}

const struct carried_isa *pimsim_image_carried(const struct image *image, uint32_t tag,
                                               const char **failure)
{
    static const uint32_t layout[] = CARRIED_LAYOUT;
    const struct carried_isa *carried = find_note(image, tag);
    if (!carried) {
        *failure = "this code is for an instruction set that libpimsim was not built with; "
                   "pim-ld would add the meanings from a user's description";
        return NULL;
    }
    if (memcmp(carried->layout, layout_0_1, sizeof layout_0_1) == 0) {
        carried = upgraded(carried);
    } else if (memcmp(carried->layout, layout, sizeof layout) != 0) {
        *failure = "this code's meanings are from another release; link it again";
        return NULL;
    }
    *carried->imports = (struct carried_imports){pimsim_fmaf, pimsim_fma};
    return carried;
}
