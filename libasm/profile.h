/* Assembling with a probe before each block of host code, for pim-as --profile. */

#ifndef LIBASM_PROFILE_H
#define LIBASM_PROFILE_H

#include "libasm/assemble.h"

/* As assemble_files. */
bool profile_files(struct arena *arena, const struct assemble_options *options,
                   const string_list *paths, struct assembly *assembly, struct diagnostics *diag);

#endif
