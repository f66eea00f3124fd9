/* SPDX-License-Identifier: MIT */
/* Long instruction words. Where a description has slots, a word is a bundle of
   atoms, one for each slot, written with || between them. An atom takes the
   next free slot of its kind, and a slot left empty holds zeros.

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
