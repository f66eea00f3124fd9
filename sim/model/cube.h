/* SPDX-License-Identifier: MIT */
/* The memory cube: links from the host, a crossbar, and vaults of DRAM banks.

   Times are picoseconds. Nothing ticks: each request reserves what it needs, and a
   read's time is known at once. Requests come in program order, which need be only
   roughly the order of their times. Writes are posted, so the last of them are timed
   only by pimsim_cube_drain.

   A cube holds no pointer but its observer's, so it may lie in shared memory. */

#ifndef SIM_MODEL_CUBE_H
#define SIM_MODEL_CUBE_H

#include "sim/model/vault.h"

#include <pim/machine.h>

enum { CUBE_MAX_VAULTS = 256 };

/* Who asks. A VPU gives its own number. */
enum { CUBE_FROM_HOST = -1, CUBE_FROM_NOWHERE = -2 /* straight into the vault */ };

/* A request, as its vault served it. */
struct cube_event {
    uint64_t address;
    uint64_t arrived, done; /* at the vault; the end of its data on the vault's bus */
    uint32_t bytes;         /* whole bursts */
    int16_t source;
    uint16_t vault;
    bool writes;
};

struct cube_counters {
    uint64_t host_bytes_read, host_bytes_written;
    uint64_t link_bytes;     /* both ways, with each packet's header and tail */
    uint64_t crossbar_bytes; /* between a vault and a link or another vault */
    struct vault_counters {
        uint64_t reads, writes; /* requests; each opens one row */
        uint64_t bytes;         /* on the DRAM's bus: whole bursts */
    } vaults[CUBE_MAX_VAULTS];
};

struct cube {
    struct cube_counters counters;

    /* If set, sees every request. A write is seen late, so events are not sorted by time. */
    void (*observe)(void *observer, const struct cube_event *event);
    void *observer;

    struct vault vaults[CUBE_MAX_VAULTS];
};

/* CUBE must be all zeros, and MACHINE must have passed pim_machine_check. */
void pimsim_cube_init(struct cube *cube, const struct pim_machine *machine);

/* The host sends a request at NOW, over a link. A read returns when its data is back at the
   host, and a write when the vault's queue took it. */
uint64_t pimsim_cube_host_read(struct cube *cube, uint64_t address, uint32_t bytes, uint64_t now);
uint64_t pimsim_cube_host_write(struct cube *cube, uint64_t address, uint32_t bytes, uint64_t now);

/* Serves the writes that still wait. Returns when the last request so far is done. */
uint64_t pimsim_cube_drain(struct cube *cube);

#endif
