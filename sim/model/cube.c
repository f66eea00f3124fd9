/* SPDX-License-Identifier: MIT */
/* A cube's set-up, and the host's way in. Requests take the links in turn. Answers come
   back out of order, so an answer books its share of the link when its request leaves:
   that bounds the rate without making it wait for a slower one. */

#include "sim/model/cube.h"

#include "sim/model/vault.h"

enum { ROWS_IN_WINDOW = 4 };

static struct dram_timing dram_timing(const struct pim_machine *machine)
{
    const __typeof__(machine->dram) *dram = &machine->dram;
    return (struct dram_timing){
        .burst = dram->burst_ps,
        .controller = dram->controller_ps,
        .queue = dram->queue,
        .banks = machine->banks,
        .least_slot = later(later(dram->tccd_ps, dram->trrd_ps), dram->tfaw_ps / ROWS_IN_WINDOW),
        .to_read = dram->trcd_ps + dram->tcl_ps,
        .to_write = dram->trcd_ps + dram->tcwl_ps,
        .row_cycle = dram->tras_ps + dram->trp_ps,
        /* tRTP counts from the last burst's command, which is tCL before its data. */
        .after_read = (uint64_t)dram->trtp_ps + dram->trp_ps - dram->tcl_ps,
        .after_write = dram->twr_ps + dram->trp_ps,
        .turn = dram->twtr_ps + dram->tcl_ps,
        .write_batch = (uint32_t)earlier(dram->write_batch, dram->queue),
        .burst_shift = (uint32_t)__builtin_ctz(dram->burst_bytes)};
}

void pimsim_cube_init(struct cube *cube, const struct pim_machine *machine)
{
    cube->activity = &cube->own_activity;
    cube->block_shift = (uint32_t)__builtin_ctz(machine->block_bytes);
    cube->vault_shift = (uint32_t)__builtin_ctz(machine->vaults);
    cube->vault_mask = machine->vaults - 1;
    cube->bank_mask = machine->vaults * machine->banks - 1;
    cube->quadrants = quadrants_of(machine);
    cube->timing = dram_timing(machine);
    /* Open rows are closed before a refresh, and opened again after it. */
    cube->refresh =
        refresh_every(machine->dram.trefi_ps, machine->dram.trfc_ps + cube->timing.row_cycle);

    cube->link_count = machine->link.count;
    cube->flit_bytes = machine->link.flit_bytes;
    cube->flit_time = (cube->flit_bytes * PS_PER_NS + machine->link.bytes_per_ns - 1) /
                      machine->link.bytes_per_ns;
    cube->link_latency = machine->link.latency_ps + machine->crossbar.latency_ps;
}

static struct link *next_link(struct cube *cube)
{
    if (++cube->next_link == cube->link_count)
        cube->next_link = 0;
    return &cube->links[cube->next_link];
}

/* Returns when the packet's last flit has left. */
static uint64_t send_packet(struct cube *cube, uint64_t *wire_free, uint32_t payload, uint64_t now)
{
    const uint32_t bytes = cube_packet_bytes(cube, payload);
    cube->activity->link_bytes += bytes;
    cube->activity->crossbar_bytes += payload;
    *wire_free =
        later(*wire_free, now) + (bytes >> __builtin_ctz(cube->flit_bytes)) * cube->flit_time;
    return *wire_free;
}

uint64_t pimsim_cube_host_read(struct cube *cube, uint64_t address, uint32_t bytes, uint64_t now)
{
    uint64_t done = now;
    for (uint32_t part; bytes > 0; address += part, bytes -= part) {
        part = cube_bytes_in_block(cube, address, bytes);
        const uint64_t placed = cube_place(cube, address);
        cube->activity->host_bytes[cube_vault(cube, placed)] += part;
        struct link *link = next_link(cube);
        const uint64_t arrived = send_packet(cube, &link->down_free, 0, now) + cube->link_latency;
        const struct reply reply =
            vault_read(cube, vault_request(cube, placed, part, arrived, CUBE_FROM_HOST));
        const uint64_t sent = send_packet(cube, &link->up_free, part, arrived);
        done = later(done, later(reply.done, sent) + cube->link_latency);
    }
    return done;
}

uint64_t pimsim_cube_host_write(struct cube *cube, uint64_t address, uint32_t bytes, uint64_t now)
{
    uint64_t accepted = now;
    for (uint32_t part; bytes > 0; address += part, bytes -= part) {
        part = cube_bytes_in_block(cube, address, bytes);
        const uint64_t placed = cube_place(cube, address);
        cube->activity->host_bytes[cube_vault(cube, placed)] += part;
        const uint64_t arrived =
            send_packet(cube, &next_link(cube)->down_free, part, now) + cube->link_latency;
        const struct reply reply =
            vault_write(cube, vault_request(cube, placed, part, arrived, CUBE_FROM_HOST));
        accepted = later(accepted, reply.accepted);
    }
    return accepted;
}

static uint64_t send_flits(struct cube *cube, uint64_t *wire_free, uint32_t flits, uint64_t now)
{
    return flits ? send_packet(cube, wire_free, (flits - 1) * cube->flit_bytes, now) : now;
}

void pimsim_cube_host_update(struct cube *cube, struct cube_update *update, uint64_t now)
{
    struct link *link = next_link(cube);
    update->arrived =
        send_flits(cube, &link->down_free, update->request_flits, now) + cube->link_latency;
    struct request request = vault_request(cube, cube_place(cube, update->address), update->bytes,
                                           update->arrived, CUBE_FROM_HOST);
    const struct reply read = vault_read(cube, request);
    const uint64_t sent = send_flits(cube, &link->up_free, update->response_flits, update->arrived);
    request.arrived = read.done + update->operation;

    update->accepted = read.accepted;
    update->answered = later(request.arrived, sent) + cube->link_latency;
    update->done = update->writes ? vault_write(cube, request).done : request.arrived;
    update->waited = read.waited;
    update->cause = read.cause;
}

uint64_t pimsim_cube_drain(struct cube *cube)
{
    for (uint32_t number = 0; number <= cube->vault_mask; number++)
        if (cube->vaults[number].held_count > 0)
            pimsim_vault_serve_writes(cube, number);
    return cube_busy_until(cube);
}
