/* SPDX-License-Identifier: MIT */
/* Memory that starts in a chosen vault and bank of pim-sim's machine, or of the default
   one without pim-sim. These are calls, so no PIM register keeps its value across them. */

#ifndef PIM_ALLOC_H
#define PIM_ALLOC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For a vault or a bank: the next in turn. */
enum { PIM_NEXT = -1 };

/* Returns BYTES of zeros that start at a block in VAULT and BANK, and run on through the
   vaults from there. For arrays that one loop combines, give (0, PIM_NEXT). On failure returns
   NULL, with errno EINVAL if the machine has no such vault or bank, or else ENOMEM. */
void *pim_alloc(size_t bytes, int vault, int bank);

/* Releases what pim_alloc returned, which free cannot. NULL is ignored. */
void pim_free(void *memory);

#ifdef __cplusplus
}
#endif

#endif
