/* Which register the unwinder finds the frame from, at each statement. Code
   that moves rsp must say so in CFI exactly when that register is rsp. */

#ifndef LIBASM_CFI_H
#define LIBASM_CFI_H

#include "libasm/survey.h"

/* For each statement: is it between .cfi_startproc and .cfi_endproc, with a
   rule based on rsp in force just before it? */
const bool *cfi_follows_rsp(struct arena *arena, const struct survey *survey);

#endif
