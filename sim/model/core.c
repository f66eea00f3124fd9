/* SPDX-License-Identifier: MIT */
/* An out-of-order core, timed in one pass in program order.

   An instruction issues at its block's pace, once the instruction a window before it has
   retired. It starts when its registers are ready, and makes its results ready a latency
   later. That is all: chains through loops, loads that overlap and loads that cannot all
   follow from each register's ready time. */

#include "config.h"

#include "sim/model/core-state.h"

size_t pimsim_core_size(const struct pim_machine *machine)
{
    return sizeof(struct core) + pimsim_hierarchy_size(machine);
}

struct core *pimsim_core_init(void *memory, const struct pim_machine *machine, struct cube *cube,
                              struct core_counters *counters)
{
    struct core *core = memory;
    core->machine = *machine;
    core->forward_ps = host_ps(machine, machine->host.latency.forward, 1);
    core->split_load_ps = host_ps(machine, 1, machine->host.load_ports);
    core->split_store_ps = host_ps(machine, 1, machine->host.store_ports);
    while (core->ring_mask < machine->host.window + 2 * MAX_PACKET)
        core->ring_mask = 2 * core->ring_mask + 1;
    core->store_buffer.count = machine->host.store_buffer;
    pimsim_hierarchy_init(&core->hierarchy, core + 1, machine, cube);
    core->hierarchy.counters = counters;
    return core;
}

HOT struct recent_store *recent_store_at(struct core *core, uint64_t address)
{
    return &core->recent_stores[(address >> 2 ^ address >> 10) % RECENT_STORES];
}

HOT uint64_t last_line(const struct step *step, uint64_t address)
{
    return (address + step->access_bytes - 1) / CORE_LINE_BYTES;
}

/* Returns when the value arrives. Each further line that it spans takes a port again. */
HOT uint64_t load(struct core *core, const struct step *step, uint64_t address, uint64_t time,
                  uint64_t *issued)
{
    const struct recent_store *store = recent_store_at(core, address);
    uint64_t done = store->address == address ? store->forwarded : 0;
    for (uint64_t line = address / CORE_LINE_BYTES;; line++) {
        core->hierarchy.counters->loads++;
        done = later(done, hierarchy_access(&core->hierarchy, line, false, *issued, time));
        if (line >= last_line(step, address))
            return done;
        *issued += core->split_load_ps;
    }
}

/* A store asks for its line at TIME, and has its value when COMPUTED. It retires without
   the line, and waits for it in the store buffer, which drains in order. */
HOT void store(struct core *core, const struct step *step, uint64_t address, uint64_t time,
               uint64_t computed, uint64_t *issued)
{
    struct hierarchy *hierarchy = &core->hierarchy;
    uint64_t *entry = take_buffer(&core->store_buffer);
    *issued = later(*issued, *entry);
    time = later(time, *issued);
    *recent_store_at(core, address) = (struct recent_store){address, computed + core->forward_ps};

    uint64_t done = later(core->stored, computed);
    for (uint64_t line = address / CORE_LINE_BYTES;; line++) {
        hierarchy->counters->stores++;
        done = later(done, step->streams ? pimsim_hierarchy_stream(hierarchy, line, done)
                                         : hierarchy_access(hierarchy, line, true, *issued, time));
        if (line >= last_line(step, address))
            break;
        *issued += core->split_store_ps;
    }
    *entry = core->stored = done;
}

/* Times a step whose other operands are ready at START. Returns when its result is. */
HOT uint64_t access_memory(struct core *core, const struct step *step, size_t loads, size_t stores,
                           bool updates, const uint64_t *addresses, uint64_t start,
                           uint64_t *issued)
{
    uint64_t addressed = *issued;
    for (size_t i = 0; i < STEP_ADDRESS_SOURCES; i++)
        addressed = later(addressed, core->ready[step->address_sources[i]]);
    start = later(start, addressed);

    for (size_t i = 0; i < loads; i++)
        if (addresses[i] != CORE_NO_ADDRESS)
            start = later(start, load(core, step, addresses[i], addressed, issued));
    const uint64_t done = start + step->latency_ps;
    for (size_t i = updates ? 0 : loads; i < loads + stores; i++)
        if (addresses[i] != CORE_NO_ADDRESS)
            store(core, step, addresses[i], addressed, done, issued);
    return done;
}

/* Returns when the window has room for another packet like this one. */
HOT uint64_t retire_packet(struct core *core, size_t slots, uint64_t retired)
{
    uint64_t *entries = &core->retirements[core->slots & core->ring_mask];
#pragma GCC unroll MAX_PACKET
    for (size_t i = 0; i < MAX_PACKET; i++) /* the next packet overwrites the excess */
        entries[i] = retired;
    core->slots += slots;
    return core
        ->retirements[(core->slots + slots - 1 - core->machine.host.window) & core->ring_mask];
}

const uint64_t *pimsim_core_run_steps(struct core *core, const struct step *steps, size_t count,
                                      const uint64_t *addresses)
{
    uint64_t issued = core->issued, retired = core->retired;
    for (const struct step *step = steps; step < steps + count; step++) {
        issued += step->issue_ps;
        uint64_t done = issued;
#pragma GCC unroll STEP_SOURCES
        for (size_t i = 0; i < STEP_SOURCES; i++)
            done = later(done, core->ready[step->sources[i]]);

        if (step->shape == NO_ACCESS) {
            done += step->latency_ps;
        } else if (step->shape == ONE_LOAD) {
            done = access_memory(core, step, 1, 0, false, addresses++, done, &issued);
        } else if (step->shape == ONE_STORE) {
            done = access_memory(core, step, 0, 1, false, addresses++, done, &issued);
        } else {
            done = access_memory(core, step, step->loads, step->stores, step->updates, addresses,
                                 done, &issued);
            addresses += step->loads + step->stores;
        }

        for (size_t i = 0; i < STEP_RESULTS; i++)
            core->ready[step->results[i]] = done;
        retired = later(retired, done);
        if (step->packet)
            issued = later(issued, retire_packet(core, step->packet, retired));
    }
    core->issued = issued;
    core->retired = retired;
    return addresses;
}

const uint64_t *pimsim_core_run(struct core *core, const struct core_block *block,
                                const uint64_t *addresses)
{
    core->hierarchy.counters->instructions += block->instruction_count;
    return pimsim_core_run_steps(core, block->steps, block->step_count, addresses);
}

uint64_t pimsim_core_now(const struct core *core)
{
    return core->retired;
}

void pimsim_core_hold(struct core *core, uint64_t time)
{
    core->retired = later(core->retired, time);
}

void pimsim_core_advance(struct core *core, uint64_t time)
{
    core->issued = later(core->issued, time);
    pimsim_core_hold(core, time);
}
