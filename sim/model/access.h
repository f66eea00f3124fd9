/* SPDX-License-Identifier: MIT */
/* Consecutive bytes of memory that a PIM instruction touched. It lists them in lane order. */

#ifndef SIM_MODEL_ACCESS_H
#define SIM_MODEL_ACCESS_H

#include <stdbool.h>
#include <stdint.h>

struct access {
    uintptr_t host_address;
    uint64_t model_address; /* the same on every run; see sim/runtime/layout.h */
    uint32_t bytes;
    uint32_t register_offset; /* of the first of them, in the register that they came or went to */
    bool writes;
};

#endif
