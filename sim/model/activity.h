/* SPDX-License-Identifier: MIT */
/* The work that a cube did, from which energy is estimated. */

#ifndef SIM_MODEL_ACTIVITY_H
#define SIM_MODEL_ACTIVITY_H

#include <pim/machine.h>

enum { CUBE_MAX_VAULTS = 256 };

struct activity {
    uint64_t dram_bytes[CUBE_MAX_VAULTS]; /* whole bursts on each vault's bus, whoever asked */
    uint64_t host_bytes[CUBE_MAX_VAULTS]; /* that the host asked of each vault */
    uint64_t link_bytes;                  /* whole packets, both ways, instructions too */
    uint64_t crossbar_bytes;              /* of data, between a vault and a link or another vault */
    uint64_t register_bytes;              /* of VPUs, read and written */
    uint64_t unit_bytes[PIM_MAX_UNITS];   /* of active lanes, by the index in machine.units */
};

#endif
