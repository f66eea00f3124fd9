/* SPDX-License-Identifier: MIT */
/* One number of a machine file, bound to a member of a struct. The member's C
   type says whether it may have a fraction: uint32_t, or double. */

#ifndef LIBISA_PARAMETER_H
#define LIBISA_PARAMETER_H

#include "libisa/scan.h"
#include "libisa/writer.h"

struct parameter {
    const char *key;
    size_t offset;
    bool fractional, power_of_two;
    double least, most;
};

/* A row: the key is the member's own name. */
#define PARAMETER_OF(type, member, low, high)                                                      \
    .key = #member, .offset = offsetof(type, member), .least = (low), .most = (high),              \
    .fractional = _Generic(((type *)0)->member, uint32_t                                           \
                           : false, double                                                         \
                           : true)

/* An error's column is left at 0. */
bool pim_parameter_read(const struct parameter *parameter, struct span text, void *owner,
                        struct pim_error *error);

void pim_parameter_write(const struct parameter *parameter, const void *owner,
                         struct writer *writer);

#endif
