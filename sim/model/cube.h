/* SPDX-License-Identifier: MIT */
/* The memory cube: links from the host, a crossbar, and vaults of DRAM banks.

   Times are picoseconds. Nothing ticks: each request books what it needs, and a
   read's time is known at once. Requests come in program order, which need be only
   roughly the order of their times. Writes are posted, so the last of them are timed
   only by pimsim_cube_drain. */

#ifndef SIM_MODEL_CUBE_H
#define SIM_MODEL_CUBE_H

#include "sim/model/activity.h"
#include "sim/model/bus.h"
#include "sim/model/cause.h"
#include "sim/model/quadrant.h"
#include "sim/model/refresh.h"

enum { CUBE_MAX_BANKS = 1024, CUBE_MAX_LINKS = 16, CUBE_MAX_BATCH = 32 };

/* Who asks. A VPU or a lane gives its own number. */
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

/* The machine's DRAM parameters, in the sums in which they are used. */
struct dram_timing {
    uint64_t burst, controller, queue, banks;
    uint64_t least_slot;              /* of the bus: the rate of commands limits short requests */
    uint64_t to_read, to_write;       /* from opening a row to its first data */
    uint64_t row_cycle;               /* from opening a row to opening the bank's next */
    uint64_t after_read, after_write; /* from the last data to the same; the first may wrap */
    uint64_t turn;                    /* from written data to read data */
    uint32_t write_batch, burst_shift;
};

/* The times in a vault are in DRAM time: see refresh.h. */
struct vault {
    uint32_t held_count;
    uint64_t held_banks;  /* a bit for each, modulo 64 */
    uint64_t held_length; /* the time that they need on the bus */
    uint64_t held_until;  /* the turn of the first */
    uint64_t turned;      /* when the bus can carry a read again; 0 once one has waited for that */
    uint64_t last_turn;   /* where on the bus a read last waited for that */
    struct bus bus;
};

struct held_write {
    uint64_t address, arrived;
    uint64_t ready; /* in DRAM time */
    uint32_t bursts;
    int16_t source;
};

struct cube {
    struct activity *activity; /* where it counts: its own, unless the caller changes this */
    struct activity own_activity;

    /* If set, sees every request. A write is seen late, so events are not sorted by time. */
    void (*observe)(void *observer, const struct cube_event *event);
    void *observer;

    uint32_t block_shift, vault_shift, vault_mask, bank_mask;
    struct quadrants quadrants;
    struct dram_timing timing;
    struct refresh refresh;
    uint64_t busy_until; /* DRAM time by which each bus could have done all that it was given */

    uint32_t link_count, next_link, flit_bytes;
    uint64_t flit_time, link_latency; /* the latter includes the crossbar */
    struct link {
        uint64_t down_free, up_free;
    } links[CUBE_MAX_LINKS];

    struct vault vaults[CUBE_MAX_VAULTS];
    uint64_t bank_ready[CUBE_MAX_VAULTS * CUBE_MAX_BANKS]; /* by the low bits of a block's number */
    struct held_write held[CUBE_MAX_BATCH * CUBE_MAX_VAULTS];
};

/* CUBE must be all zeros, and MACHINE must have passed pim_machine_check. */
void pimsim_cube_init(struct cube *cube, const struct pim_machine *machine);

/* From the host's core to the far side of the crossbar, or back. */
static inline uint64_t cube_trip(const struct pim_machine *machine)
{
    const uint64_t uncore =
        UINT64_C(1000000) * machine->host.uncore_cycles / machine->host.clock_mhz;
    return uncore / 2 + machine->link.latency_ps + machine->crossbar.latency_ps;
}

/* The host sends a request at NOW, over a link. A read returns when its data is back at the
   host, and a write when the vault's queue took it. */
uint64_t pimsim_cube_host_read(struct cube *cube, uint64_t address, uint32_t bytes, uint64_t now);
uint64_t pimsim_cube_host_write(struct cube *cube, uint64_t address, uint32_t bytes, uint64_t now);

/* A request that a vault's controller carries out itself: it reads, operates, responds and
   writes back. The caller sets the first group, and the model the second. */
struct cube_update {
    uint64_t address;
    uint32_t bytes;                         /* within one block */
    uint32_t request_flits, response_flits; /* with the header; 0 if nothing comes back */
    uint64_t operation;                     /* its time */
    bool writes;

    uint64_t arrived, accepted; /* at the vault, and in its queue */
    uint64_t answered, done;    /* at the host's end of the link, and in the DRAM */
    uint64_t waited;            /* how much of its time to blame on CAUSE */
    enum stall_cause cause;
};

void pimsim_cube_host_update(struct cube *cube, struct cube_update *update, uint64_t now);

/* Serves the writes that still wait. Returns when the last request so far is done. */
uint64_t pimsim_cube_drain(struct cube *cube);

/* The same time, to within a turn of a bus, without changing anything. */
static inline uint64_t cube_busy_until(const struct cube *cube)
{
    return real_time(&cube->refresh, cube->busy_until);
}

/* What the host asks for is placed by the cube. Others place their own addresses. */
static inline uint64_t cube_place(const struct cube *cube, uint64_t address)
{
    return placed_address(&cube->quadrants, address);
}

static inline uint32_t cube_vault(const struct cube *cube, uint64_t address)
{
    return (uint32_t)(address >> cube->block_shift) & cube->vault_mask;
}

/* How many of the BYTES at ADDRESS lie in its block. */
static inline uint32_t cube_bytes_in_block(const struct cube *cube, uint64_t address,
                                           uint64_t bytes)
{
    const uint64_t block_bytes = UINT64_C(1) << cube->block_shift;
    return (uint32_t)earlier(bytes, block_bytes - (address & (block_bytes - 1)));
}

/* A packet on a link is whole flits, and one more for its header and tail. */
static inline uint32_t cube_packet_bytes(const struct cube *cube, uint32_t payload)
{
    return (payload + 2 * cube->flit_bytes - 1) & -cube->flit_bytes;
}

#endif
