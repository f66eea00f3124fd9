/* SPDX-License-Identifier: MIT */
/* Spelling mnemonics and looking them up. pim-isagen builds the hash table
   with the same functions that read it. */

#ifndef LIBISA_MNEMONIC_H
#define LIBISA_MNEMONIC_H

#include "libisa/scan.h"
#include "libisa/writer.h"

#include <pim/isa.h>

enum { MNEMONIC_SIZE = 96 };

/* Ignores letter case and any second word, and is never 0. */
uint32_t pim_hash(struct span word);

/* The code that stands for BYTES, or -1. */
int pim_selector_code(const struct pim_selector *selector, uint32_t bytes);

/* Does INSN's entry exist at INSN's size and lane? */
bool pim_has_shape(const struct pim_insn *insn);

/* Sets all of INSN but its values. */
void pim_from_spelling(const struct pim_isa *isa, const struct pim_spelling *spelling,
                       struct pim_insn *insn);

void pim_write_mnemonic(struct writer *writer, const struct pim_insn *insn);

/* The entries spelt WORD, in the description's order. AFTER is NULL, then the last result. */
const struct pim_spelling *pim_next_spelling(const struct pim_isa *isa, struct span word,
                                             const struct pim_spelling *after);

/* Where the text after the hole at HOLE, such as "{name}", starts. */
static inline const char *skip_hole(const char *hole)
{
    while (*hole++ != '}')
        continue;
    return hole;
}

#endif
