/* SPDX-License-Identifier: MIT */
/* A vault's controller. Pages are closed, so each request opens a row, moves its data
   and closes the row. It books its bank, in program order, and then the bus.

   A read after a write must wait for the bus to turn round, so writes are held, and
   served together when the first one's turn has passed. A read of one of their banks
   serves them first. So each bank keeps program order, and so do accesses to the same bytes.

   This is the innermost loop of the simulator, and so it is inline. */

#ifndef SIM_MODEL_VAULT_H
#define SIM_MODEL_VAULT_H

#include "sim/model/cause.h"
#include "sim/model/cube.h"

#define VAULT_INLINE static inline __attribute__((always_inline))

/* How much a request moves. */
struct burden {
    uint32_t bursts, bytes; /* the latter of whole bursts */
    uint64_t data, slot;    /* how long the bus carries it, and how long it is booked */
    uint64_t full_queue;    /* how long a queue full of such requests takes */
};

/* It lies within one block. */
struct request {
    uint64_t address, arrived;
    struct burden burden;
    int16_t source;
};

struct reply {
    uint64_t accepted; /* when the vault's queue had room */
    uint64_t done;     /* for a write, which is served later, a forecast */
    uint64_t waited;   /* how much of its time to blame on CAUSE */
    enum stall_cause cause;
};

/* Serves a vault's held writes, and returns when the last is done, in DRAM time. */
uint64_t pimsim_vault_serve_writes(struct cube *cube, uint32_t number);

void pimsim_vault_tell(struct cube *cube, uint64_t address, uint64_t arrived, uint32_t bursts,
                       int16_t source, bool writes, uint64_t done);

VAULT_INLINE struct held_write *vault_held(struct cube *cube, uint32_t number, uint32_t index)
{
    return &cube->held[(index << cube->vault_shift) + number];
}

VAULT_INLINE uint64_t vault_bank_bit(const struct cube *cube, uint64_t block)
{
    return UINT64_C(1) << ((block & cube->bank_mask) >> cube->vault_shift) % 64;
}

VAULT_INLINE struct burden vault_burden(const struct cube *cube, uint64_t address, uint32_t bytes)
{
    const struct dram_timing *timing = &cube->timing;
    const uint32_t shift = timing->burst_shift;
    const uint32_t bursts = (uint32_t)(((address + bytes - 1) >> shift) - (address >> shift) + 1);
    const uint64_t data = bursts * timing->burst, slot = later(data, timing->least_slot);
    return (struct burden){bursts, bursts << shift, data, slot, timing->queue * slot};
}

VAULT_INLINE struct request vault_request(const struct cube *cube, uint64_t address, uint32_t bytes,
                                          uint64_t arrived, int16_t source)
{
    return (struct request){address, arrived, vault_burden(cube, address, bytes), source};
}

/* A request that has found room in the queue. */
struct admission {
    uint64_t data, slot;
    uint64_t arrived, ready; /* in DRAM time */
    uint64_t accepted;
};

VAULT_INLINE struct admission vault_admit(struct cube *cube, uint32_t number,
                                          struct request request)
{
    const struct vault *vault = &cube->vaults[number];
    const struct burden burden = request.burden;
    struct admission entry = {burden.data, burden.slot, .accepted = request.arrived};
    cube->activity->dram_bytes[number] += burden.bytes;

    uint64_t time = entry.arrived = dram_time(&cube->refresh, request.arrived);
    const uint64_t backlog_end = vault->bus.free + vault->held_length;
    if (backlog_end > time + burden.full_queue) {
        time = backlog_end - burden.full_queue;
        entry.accepted = real_time(&cube->refresh, time);
    }
    entry.ready = time + cube->timing.controller;
    return entry;
}

/* If the bus had no idle moment for a request, a quicker bank would not have helped. */
VAULT_INLINE struct reply vault_reply(const struct cube *cube, const struct admission *entry,
                                      uint64_t opened, uint64_t wanted, uint64_t done)
{
    struct reply reply = {entry->accepted, real_time(&cube->refresh, done), 0, CAUSE_BANK};
    reply.waited = opened - entry->arrived - cube->timing.controller;
    if (done > wanted + entry->data) {
        reply.cause = CAUSE_BANDWIDTH;
        reply.waited += done - wanted;
    }
    return reply;
}

/* How long a read that could start at WANTED waits for the bus to turn round. A controller
   with a backlog goes round its ready banks before it turns again, so reads within one
   round share a turn. The banks that it served in the last two row cycles are not ready. */
VAULT_INLINE uint64_t vault_turn(const struct dram_timing *timing, struct vault *vault,
                                 const struct admission *entry, uint64_t wanted)
{
    if (wanted >= vault->turned)
        return 0;
    const uint64_t turn = earlier(vault->turned - wanted, timing->turn);
    if (turn == timing->turn)
        vault->turned = 0;
    if (entry->ready + timing->to_read < vault->last_turn &&
        vault->bus.free + 2 * timing->row_cycle < vault->last_turn + timing->banks * entry->slot)
        return 0;
    vault->last_turn = vault->bus.free;
    return turn;
}

VAULT_INLINE struct reply vault_read(struct cube *cube, struct request request)
{
    const struct dram_timing *timing = &cube->timing;
    const uint64_t block = request.address >> cube->block_shift;
    const uint32_t number = (uint32_t)block & cube->vault_mask;
    struct vault *vault = &cube->vaults[number];
    uint64_t *bank_ready = &cube->bank_ready[block & cube->bank_mask];
    const struct admission entry = vault_admit(cube, number, request);

    if (vault->held_count > 0 && (entry.ready + timing->to_read > vault->held_until ||
                                  (vault->held_banks & vault_bank_bit(cube, block))))
        pimsim_vault_serve_writes(cube, number);

    const uint64_t opened = later(entry.ready, *bank_ready), wanted = opened + timing->to_read;
    const uint64_t turn = vault_turn(timing, vault, &entry, wanted);
    const uint64_t done =
        bus_book(&vault->bus, wanted, turn + entry.slot) - (entry.slot - entry.data);
    *bank_ready = later(opened + timing->row_cycle, done + timing->after_read);
    cube->busy_until = later(cube->busy_until, done + vault->held_length);
    if (cube->observe)
        pimsim_vault_tell(cube, request.address, request.arrived, request.burden.bursts,
                          request.source, false, done);
    return vault_reply(cube, &entry, opened, wanted, done);
}

VAULT_INLINE struct reply vault_write(struct cube *cube, struct request request)
{
    const struct dram_timing *timing = &cube->timing;
    const uint64_t block = request.address >> cube->block_shift;
    const uint32_t number = (uint32_t)block & cube->vault_mask;
    struct vault *vault = &cube->vaults[number];
    const uint64_t *bank_ready = &cube->bank_ready[block & cube->bank_mask];
    const struct admission entry = vault_admit(cube, number, request);

    if (vault->held_count >= timing->write_batch ||
        (vault->held_count > 0 &&
         entry.ready + timing->to_write > vault->held_until + vault->held_length))
        pimsim_vault_serve_writes(cube, number);

    const uint64_t opened = later(entry.ready, *bank_ready), wanted = opened + timing->to_write;
    if (vault->held_count == 0)
        vault->held_until = later(wanted, vault->bus.free);
    const uint64_t done = later(wanted, vault->bus.free + vault->held_length) + entry.data;
    *vault_held(cube, number, vault->held_count++) = (struct held_write){
        request.address, request.arrived, entry.ready, request.burden.bursts, request.source};
    vault->held_banks |= vault_bank_bit(cube, block);
    vault->held_length += entry.slot;
    cube->busy_until = later(cube->busy_until, done);
    struct reply reply = vault_reply(cube, &entry, opened, wanted, done);
    if (vault->held_count > 1 && vault->held_banks == vault_bank_bit(cube, block))
        reply.cause = CAUSE_BANK;
    return reply;
}

#endif
