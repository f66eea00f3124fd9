/* SPDX-License-Identifier: MIT */
/* One vault's DRAM controller. Only cube.c calls it; see vault.c for the idea. */

#ifndef SIM_MODEL_VAULT_H
#define SIM_MODEL_VAULT_H

#include <stdint.h>

struct vault {
    uint64_t bus_free;
};

#endif
