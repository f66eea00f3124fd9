/* SPDX-License-Identifier: MIT */
/* Why a library call failed, for the caller to place and print. */

#ifndef PIM_ERROR_H
#define PIM_ERROR_H

#include <stdint.h>

struct pim_error {
    uint32_t line;   /* from 1, or 0 where the input has no lines */
    uint32_t column; /* offset from the start of that line or text */
    char message[256];
};

#endif
