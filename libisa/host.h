/* SPDX-License-Identifier: MIT */
/* What libisa knows of x86-64: its registers' names, and the one layout that
   every description's host-memory operand has. */

#ifndef LIBISA_HOST_H
#define LIBISA_HOST_H

#include "libisa/scan.h"

#include <pim/isa.h>

enum { HOST_GPRS = 16, HOST_XMMS = 32, HOST_RSP = 4 };

/* The lowest bit of each part of a memory field. */
enum {
    MEMORY_BASE = 0,
    MEMORY_HAS_BASE = 4,
    MEMORY_INDEX = 5,
    MEMORY_HAS_INDEX = 9,
    MEMORY_LOG2_SCALE = 10,
    MEMORY_FS = 12,
    MEMORY_REFERENCE = 13,
    MEMORY_DISPLACEMENT = 16,
    MEMORY_LINK = 48,
    MEMORY_BITS = 80
};

struct host_register {
    enum host_class { HOST_NONE, HOST_GPR, HOST_VECTOR, HOST_RIP } class;
    uint8_t number, bytes;
};

/* The register that NAME is, without its %. */
struct host_register pim_host_register(struct span name);

const char *pim_host_gpr_name(uint32_t number, uint32_t bytes);

/* What follows the @ where a link is written as a number, by enum pim_reference. */
extern const char *const pim_reference_names[PIM_REFERENCE_TPOFF + 1];

#endif
