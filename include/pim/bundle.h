/* SPDX-License-Identifier: MIT */
/* Long instruction words. Where a description has slots, a word is a bundle of
   atoms, one for each slot, written with || between them. An atom takes the
   slot of its owner, or else the next free one of its kind, and a slot left empty
   holds zeros. Without slots, a bundle is one instruction, in atoms[0].

   Each function here does for a bundle what its namesake in <pim/isa.h> does. */

#ifndef PIM_BUNDLE_H
#define PIM_BUNDLE_H

#include <pim/isa.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pim_bundle {
    const struct pim_isa *isa;
    struct pim_insn atoms[PIM_MAX_SLOTS]; /* in the order of the ISA's slots */
};

size_t pim_atom_count(const struct pim_isa *isa);

enum { PIM_NO_OWNER = -1 };

int pim_register_owner(const struct pim_operand_type *type, uint32_t number);

/* The owner of the first register that ATOM writes, or else of the first private one. */
int pim_atom_owner(const struct pim_insn *atom);

/* Is it what an empty slot holds? */
bool pim_atom_is_empty(const struct pim_insn *atom);

/* Makes every slot empty. */
void pim_bundle_clear(const struct pim_isa *isa, struct pim_bundle *bundle);

/* The slot that ATOM would take in BUNDLE; -1, with the reason, if that is not empty. */
int pim_bundle_find_slot(const struct pim_bundle *bundle, const struct pim_insn *atom,
                         struct pim_error *error);

bool pim_bundle_parse(const struct pim_isa *isa, const char *text, size_t length,
                      struct pim_bundle *bundle, char *scratch, size_t scratch_size,
                      struct pim_error *error);
size_t pim_bundle_print(const struct pim_bundle *bundle, char *text, size_t size);
bool pim_bundle_encode(const struct pim_bundle *bundle, uint8_t *word, struct pim_error *error);
bool pim_bundle_decode(const struct pim_isa *isa, const uint8_t *word, size_t size,
                       struct pim_bundle *bundle);
bool pim_bundle_relocate(const struct pim_bundle *bundle, size_t slot, size_t operand,
                         int64_t value, uint8_t *word, struct pim_error *error);

#ifdef __cplusplus
}
#endif

#endif
