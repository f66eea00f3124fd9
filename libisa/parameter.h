/* SPDX-License-Identifier: MIT */
/* One number of a machine file, bound to a uint32_t in a struct, its owner. */

#ifndef LIBISA_PARAMETER_H
#define LIBISA_PARAMETER_H

#include "libisa/scan.h"

#include <pim/error.h>

struct parameter {
    const char *key;
    size_t offset;
    uint32_t least, most;
    bool power_of_two;
};

uint32_t pim_parameter_value(const struct parameter *parameter, const void *owner);

/* These two leave an error's column at 0. */
bool pim_parameter_read(const struct parameter *parameter, struct span text, void *owner,
                        struct pim_error *error);
bool pim_parameter_check(const struct parameter *parameter, const void *owner,
                         struct pim_error *error);

#endif
