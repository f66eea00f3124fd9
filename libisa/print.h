/* SPDX-License-Identifier: MIT */
/* The parts of the printer that error messages and manuals use too. */

#ifndef LIBISA_PRINT_H
#define LIBISA_PRINT_H

#include "libisa/writer.h"

#include <pim/isa.h>

void pim_write_operand(struct writer *writer, const struct pim_insn *insn, size_t operand,
                       enum pim_syntax syntax);

/* Of the punctuation before an optional operand, how much stays when that is left out. */
size_t pim_kept_punctuation(const struct pim_format *format, size_t operand);

/* A format's operands by name, as in "d, a[, n]". */
void pim_write_synopsis(struct writer *writer, const struct pim_format *format,
                        enum pim_syntax syntax);

#endif
