/* SPDX-License-Identifier: MIT */
/* The parts of a vault's controller that not every request needs. */

#include "sim/model/vault.h"

uint64_t pimsim_vault_serve_writes(struct cube *cube, uint32_t number)
{
    const struct dram_timing *timing = &cube->timing;
    struct vault *vault = &cube->vaults[number];
    uint64_t last = 0;
    for (uint32_t i = 0; i < vault->held_count; i++) {
        const struct held_write *write = vault_held(cube, number, i);
        uint64_t *bank_ready =
            &cube->bank_ready[(write->address >> cube->block_shift) & cube->bank_mask];
        const uint64_t data = write->bursts * timing->burst, slot = later(data, timing->least_slot);
        const uint64_t opened = later(write->ready, *bank_ready);
        const uint64_t done =
            bus_book(&vault->bus, opened + timing->to_write, slot) - (slot - data);
        *bank_ready = later(opened + timing->row_cycle, done + timing->after_write);
        last = later(last, done);
        if (cube->observe)
            pimsim_vault_tell(cube, write->address, write->arrived, write->bursts, write->source,
                              true, done);
    }
    vault->turned = later(vault->turned, last + timing->turn);
    vault->held_count = 0;
    vault->held_banks = vault->held_length = 0;
    cube->busy_until = later(cube->busy_until, last);
    return last;
}

void pimsim_vault_tell(struct cube *cube, uint64_t address, uint64_t arrived, uint32_t bursts,
                       int16_t source, bool writes, uint64_t done)
{
    const uint32_t shift = cube->timing.burst_shift;
    const struct cube_event event = {.address = address >> shift << shift,
                                     .arrived = arrived,
                                     .done = real_time(&cube->refresh, done),
                                     .bytes = bursts << shift,
                                     .source = source,
                                     .vault = (uint16_t)cube_vault(cube, address),
                                     .writes = writes};
    cube->observe(cube->observer, &event);
}
