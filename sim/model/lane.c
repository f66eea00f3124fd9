/* SPDX-License-Identifier: MIT */
/* A load leaves with its first element, since a stride tells the rest, and a store with its
   last. The queue holds a load's elements until they arrive, and a store's until the vault has
   said that it took them. It frees them in order. As on the host's links, an answer books its
   share of the way back when its request leaves. */

#include "sim/model/lane.h"

#include "sim/model/core.h"
#include "sim/model/vault.h"

enum { TIMED_BYTES = 1024 };

void pimsim_lanes_init(struct lanes *lanes, const struct pim_machine *machine, struct cube *cube)
{
    lanes->cube = cube;
    lanes->quadrants = quadrants_of(machine);
    lanes->queue = machine->lane.queue;
    lanes->block_bytes = machine->block_bytes;
    lanes->cycle = lane_cycle_ps(machine);
    lanes->local = machine->lane.local_ps;
    lanes->remote = machine->lane.remote_ps;
    lanes->add = machine->lane.add_ps;
    lanes->trip = cube_trip(machine);
    lanes->port_time = TIMED_BYTES * PS_PER_NS / machine->crossbar.bytes_per_ns;
    lanes->link_time = TIMED_BYTES * PS_PER_NS / machine->lane.link_bytes_per_ns;
    for (uint32_t i = 0; i < machine->lane.count; i++) {
        lanes->lanes[i].number = i;
        lanes->lanes[i].quadrant = quadrant_of_lane(machine, i) >> lanes->quadrants.merged_shift;
    }
}

/* The data's way between a lane and a vault. */
struct route {
    uint64_t *port_free;
    struct bus *link; /* NULL within a quadrant */
    uint64_t latency;
};

VAULT_INLINE struct route route_of(struct lanes *lanes, struct timed_lane *lane, uint64_t address,
                                   bool is_load)
{
    const uint32_t here = lane->quadrant, there = quadrant_at(&lanes->quadrants, address);
    struct route route = {is_load ? &lane->in_free : &lane->out_free, NULL, lanes->local};
    if (here != there) {
        route.link = is_load ? &lanes->links[there][here] : &lanes->links[here][there];
        route.latency += lanes->remote;
    }
    return route;
}

/* Returns when the last of BYTES, which could start at TIME, has set out. */
VAULT_INLINE uint64_t pass(struct lanes *lanes, struct route route, uint32_t bytes, uint64_t time)
{
    lanes->cube->activity->crossbar_bytes += bytes;
    *route.port_free = later(*route.port_free, time) + bytes * lanes->port_time / TIMED_BYTES;
    if (!route.link)
        return *route.port_free;
    return later(*route.port_free,
                 bus_book(route.link, time, bytes * lanes->link_time / TIMED_BYTES));
}

/* A request that meets lines in the host's caches waits at its vault until they are given up. */
VAULT_INLINE uint64_t coherent_at(struct lanes *lanes, const struct lane_request *request,
                                  uint64_t arrived)
{
    if (!lanes->core)
        return arrived;
    const uint64_t asked = arrived + lanes->trip;
    const uint64_t yielded = pimsim_core_yield(lanes->core, request->address, request->bytes,
                                               request->kind != LANE_LOAD, asked);
    return yielded > asked ? yielded : arrived;
}

/* Blames the longest of an access's waits, with all their time. */
VAULT_INLINE void add_wait(struct lane_entry *entry, uint64_t waited, enum stall_cause cause)
{
    if (waited > entry->waited)
        entry->cause = (uint8_t)cause;
    entry->waited += waited;
}

VAULT_INLINE struct lane_entry load(struct lanes *lanes, struct timed_lane *lane,
                                    const struct lane_request *request, uint64_t sent)
{
    const struct route route = route_of(lanes, lane, request->placed, true);
    const uint64_t arrived = sent + route.latency, coherent = coherent_at(lanes, request, arrived);
    const struct reply reply =
        vault_read(lanes->cube, vault_request(lanes->cube, request->placed, request->bytes,
                                              coherent, (int16_t)lane->number));
    const uint64_t passed = later(reply.done, pass(lanes, route, request->payload, arrived));

    struct lane_entry entry = {passed + route.latency, reply.waited, request->elements,
                               (uint8_t)reply.cause};
    add_wait(&entry, coherent - arrived, CAUSE_COHERENCE);
    add_wait(&entry, passed - reply.done, CAUSE_BANDWIDTH);
    return entry;
}

VAULT_INLINE struct lane_entry store(struct lanes *lanes, struct timed_lane *lane,
                                     const struct lane_request *request, uint64_t issued)
{
    struct cube *cube = lanes->cube;
    const struct route route = route_of(lanes, lane, request->placed, false);
    const uint64_t sent = issued + (request->elements.count - 1U) * lanes->cycle;
    const uint64_t passed = later(sent, pass(lanes, route, request->payload, issued));
    const uint64_t arrived = passed + route.latency;
    const uint64_t coherent = coherent_at(lanes, request, arrived);

    struct request asked =
        vault_request(cube, request->placed, request->bytes, coherent, (int16_t)lane->number);
    uint64_t accepted = UINT64_MAX;
    if (request->kind == LANE_STORE_ADD) {
        const struct reply read = vault_read(cube, asked);
        accepted = read.accepted;
        asked.arrived = read.done + lanes->add;
    }
    const struct reply written = vault_write(cube, asked);
    accepted = earlier(accepted, written.accepted);
    lane->stored = later(lane->stored, written.done);
    lane->has_written[cube_vault(cube, request->placed)] = true;

    struct lane_entry entry = {accepted + route.latency, accepted - coherent + passed - sent,
                               request->elements, CAUSE_BANDWIDTH};
    add_wait(&entry, coherent - arrived, CAUSE_COHERENCE);
    return entry;
}

/* Moves the clock to UNTIL, for the sake of ENTRY. */
VAULT_INLINE void stall(struct timed_lane *lane, uint64_t until, enum lane_state state,
                        const struct lane_entry *entry)
{
    if (until <= lane->clock)
        return;
    const uint64_t length = until - lane->clock, waited = earlier(length, entry->waited);
    lane->clock = until;
    lane->figures->state_ps[state] += length;
    lane->cause_ps[entry->cause] += waited;
    lane->cause_ps[CAUSE_LATENCY] += length - waited;
}

void pimsim_lane_fetch(struct lanes *lanes, struct timed_lane *lane, uint64_t address,
                       uint64_t bytes)
{
    struct lane_entry last = {0};
    for (struct lane_request request = {address}; bytes > 0; bytes -= request.bytes) {
        request.address += request.bytes;
        request.bytes = cube_bytes_in_block(lanes->cube, request.address, bytes);
        request.placed = request.address;
        request.payload = request.bytes;
        const struct lane_entry entry = load(lanes, lane, &request, lane->clock);
        if (entry.done > last.done)
            last = entry;
    }
    stall(lane, last.done, LANE_FETCHING, &last);
}

VAULT_INLINE struct lane_entry *entry_at(struct timed_lane *lane, uint32_t place)
{
    return &lane->queue[place % LANE_MAX_QUEUE];
}

VAULT_INLINE void make_room(const struct lanes *lanes, struct timed_lane *lane,
                            const struct lane_request *request)
{
    const uint64_t offset = request->elements.first * lanes->cycle;
    while (lane->queued + request->elements.count > lanes->queue) {
        const struct lane_entry *oldest = entry_at(lane, lane->first++);
        lane->queued -= oldest->elements.count;
        stall(lane, later(oldest->done, offset) - offset, LANE_QUEUED, oldest);
    }
}

static void interlock(const struct lanes *lanes, struct timed_lane *lane, struct lane_elements use)
{
    const uint32_t end = use.is_swept ? lane->cycles : (uint32_t)use.first + use.count;
    while (lane->first != lane->next && entry_at(lane, lane->first)->done <= lane->clock)
        lane->queued -= entry_at(lane, lane->first++)->elements.count;
    for (uint32_t place = lane->first; place != lane->next; place++) {
        const struct lane_entry *entry = entry_at(lane, place);
        const struct lane_elements filled = entry->elements;
        if (filled.reg != use.reg || filled.first >= end ||
            use.first >= filled.first + filled.count)
            continue;
        const uint64_t offset = use.is_swept ? filled.first * lanes->cycle : 0;
        stall(lane, later(entry->done, offset) - offset, LANE_INTERLOCKED, entry);
    }
}

void pimsim_lane_begin(struct lanes *lanes, struct timed_lane *lane,
                       const struct lane_elements *uses, size_t count)
{
    for (size_t i = 0; i < count && lane->loaded > lane->clock; i++)
        if (lane->arrivals[uses[i].reg % LANE_REGISTERS] > lane->clock)
            interlock(lanes, lane, uses[i]);
    if (lane->request_count > 0)
        make_room(lanes, lane, lane->requests);
}

bool pimsim_lane_end(struct lanes *lanes, struct timed_lane *lane)
{
    for (const uint64_t resumed = lane->clock; lane->sent < lane->request_count; lane->sent++) {
        const struct lane_request *request = &lane->requests[lane->sent];
        make_room(lanes, lane, request);
        if (lane->clock != resumed)
            return false;
        const uint64_t issued = lane->clock + request->elements.first * lanes->cycle;
        struct lane_entry *entry = entry_at(lane, lane->next++);
        lane->queued += request->elements.count;
        if (request->kind != LANE_LOAD) {
            *entry = store(lanes, lane, request, issued);
            continue;
        }
        *entry = load(lanes, lane, request, issued);
        uint64_t *arrival = &lane->arrivals[request->elements.reg % LANE_REGISTERS];
        *arrival = later(*arrival, entry->done);
        lane->loaded = later(lane->loaded, entry->done);
        lane->figures->load_ps += entry->done - issued;
    }
    const uint64_t length = lane->cycles * lanes->cycle;
    lane->clock += length;
    lane->figures->state_ps[LANE_RUNNING] += length;
    lane->cause_ps[CAUSE_ISSUE] += length;
    lane->request_count = lane->sent = lane->cycles = 0;
    return true;
}

void pimsim_lane_drain(struct lanes *lanes, struct timed_lane *lane)
{
    struct cube *cube = lanes->cube;
    for (; lane->first != lane->next; lane->first++)
        stall(lane, entry_at(lane, lane->first)->done, LANE_DRAINING, entry_at(lane, lane->first));
    lane->queued = 0;

    for (uint32_t number = 0; number <= cube->vault_mask; number++) {
        if (lane->has_written[number] && cube->vaults[number].held_count > 0)
            lane->stored = later(
                lane->stored, real_time(&cube->refresh, pimsim_vault_serve_writes(cube, number)));
        lane->has_written[number] = false;
    }
    /* What one write to an idle vault would take is latency, and the rest a backlog. */
    const uint64_t unhindered = lane->clock + cube->timing.controller + cube->timing.to_write;
    const struct lane_entry last = {.waited = later(lane->stored, unhindered) - unhindered,
                                    .cause = CAUSE_BANDWIDTH};
    stall(lane, lane->stored, LANE_DRAINING, &last);
}
