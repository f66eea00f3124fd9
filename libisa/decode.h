/* SPDX-License-Identifier: MIT */
/* The decoder as bundles use it: each kind of slot has encodings of its own. */

#ifndef LIBISA_DECODE_H
#define LIBISA_DECODE_H

#include <pim/isa.h>

/* WORD has the ISA's full size, with the atom from bit 0. Kind 0 is a plain word. */
bool pim_decode_atom(const struct pim_isa *isa, unsigned slot_kind, const uint8_t *word,
                     struct pim_insn *insn);

#endif
