/* pim-opt for a launched ISA: operations, one to a line, become legal long words. */

#ifndef OPT_PACK_PACK_H
#define OPT_PACK_PACK_H

#include "opt/options.h"

/* Packs PLAIN, which is ORIGINAL once normalized, and writes the output. */
bool pack_file(struct arena *arena, const struct opt_options *options, const struct file *original,
               const struct file *plain, struct diagnostics *diag);

#endif
