/* SPDX-License-Identifier: MIT */
/* The host sends each instruction, in order, to the queues of the VPUs that hold its
   active lanes. A VPU starts at most one a cycle, in order, once the scoreboard has its
   registers ready. It does not wait for the end, so loads and arithmetic overlap, and no
   VPU waits for another unless it needs its data.

   Sources are read at the start, so a later write to one needs no check. */

#include "sim/model/vpu-step.h"

#include <string.h>

enum { PS_PER_US = 1000000, MAX_WAITS = PIM_MAX_OPERANDS + 1 };

void pimsim_vpus_init(struct vpus *vpus, const struct pim_machine *machine)
{
    vpus->vpu_shift = (uint32_t)__builtin_ctz(machine->vpu.bytes);
    vpus->index_shift = (uint32_t)__builtin_ctz(machine->vaults);
    vpus->queue = machine->vpu.queue;
    vpus->cycle = (PS_PER_US + machine->vpu.clock_mhz / 2) / machine->vpu.clock_mhz;
    vpus->hop = machine->vpu.remote_cycles * vpus->cycle;
    vpus->issue_interval = machine->vpu.issue_ps;
    vpus->trip = cube_trip(machine);
    vpus->port_time = PORT_TIME_BYTES * PS_PER_NS / machine->crossbar.bytes_per_ns;
    for (uint32_t i = 0; i < machine->vaults; i++)
        vpus->units[i].oldest = i;
}

static uint32_t vpus_holding(const struct vpus *vpus, struct vpu_register reg, uint32_t lanes)
{
    return (lanes * reg.lane_bytes + (1U << vpus->vpu_shift) - 1) >> vpus->vpu_shift;
}

void pimsim_vpus_send(struct vpus *vpus, struct vpu_job *job, uint64_t now)
{
    const struct vpu_instruction *instruction = job->instruction;
    job->vpu_count = vpus_holding(vpus, instruction->anchor, job->lanes);
    uint64_t room = 0;
    const struct vpu *vpu = &vpus->units[instruction->anchor.first_vpu];
    for (const struct vpu *end = vpu + job->vpu_count; vpu < end; vpu++)
        room = later(room, vpus->started[vpu->oldest]);

    /* An instruction holds its place from when it arrives. */
    const uint64_t turn = later(now, vpus->issue_free);
    job->was_queued = room > turn + vpus->trip;
    job->sent = job->was_queued ? room - vpus->trip : turn;
    blame_extend(&vpus->blame, job->sent, instruction->site, CAUSE_ISSUE);
    blame_stall(&vpus->blame, now, job->sent);
    vpus->issue_free = job->sent + vpus->issue_interval;
    vpus->issue_debt += vpus->issue_interval;
    vpus->last_site = instruction->site;
    vpus->is_busy = true;
}

/* VPU FROM spends a cycle sending BYTES, no sooner than READY. Returns when TO has them. */
static uint64_t move(struct vpus *vpus, struct cube *cube, uint32_t from, uint32_t to,
                     uint32_t bytes, uint64_t ready)
{
    struct vpu *sender = &vpus->units[from];
    const uint64_t start = later(ready, sender->free);
    sender->free = start + vpus->cycle;
    cube->activity->crossbar_bytes += bytes;
    return later(pass_port(vpus, &sender->out_free, bytes, start),
                 pass_port(vpus, &vpus->units[to].in_free, bytes, start)) +
           vpus->hop;
}

/* A source in other VPUs, or with lanes of another width. */
static void fetch_source(struct vpus *vpus, struct cube *cube, const struct vpu_job *job,
                         struct vpu_register source, uint64_t arrived)
{
    const struct vpu_register anchor = job->instruction->anchor;
    const uint64_t *ready = ready_times(vpus, source);
    const uint32_t step =
        (uint32_t)later(1, (1U << vpus->vpu_shift) / later(anchor.lane_bytes, source.lane_bytes));
    for (uint32_t lane = 0; lane < job->lanes; lane += step) {
        const uint32_t k = lane * anchor.lane_bytes >> vpus->vpu_shift;
        const uint32_t j = lane * source.lane_bytes >> vpus->vpu_shift;
        const uint32_t from = source.first_vpu + j, to = anchor.first_vpu + k;
        const uint32_t bytes = (uint32_t)earlier(step, job->lanes - lane) * source.lane_bytes;
        const uint64_t here =
            from == to ? ready[j] : move(vpus, cube, from, to, bytes, later(ready[j], arrived));
        vpus->clocks[k] = later(vpus->clocks[k], here);
    }
}

/* Brings each source to where it is needed. Fills in WAITS with rows of times, one for each
   VPU, that the start must wait for, and returns how many there are. */
static size_t gather_sources(struct vpus *vpus, struct cube *cube, const struct vpu_job *job,
                             uint64_t arrived, const uint64_t *waits[MAX_WAITS])
{
    const struct vpu_instruction *instruction = job->instruction;
    const struct vpu_register anchor = instruction->anchor;
    size_t count = 0;
    bool has_fetched = false;
    waits[count++] = ready_times(vpus, anchor);
    for (uint32_t i = 0; i < instruction->source_count; i++) {
        const struct vpu_register source = instruction->sources[i];
        if (source.first_vpu == anchor.first_vpu && source.lane_bytes == anchor.lane_bytes) {
            if (source.index != anchor.index)
                waits[count++] = ready_times(vpus, source);
            continue;
        }
        if (!has_fetched) {
            memset(vpus->clocks, 0, job->vpu_count * sizeof *vpus->clocks);
            waits[count++] = vpus->clocks;
            has_fetched = true;
        }
        fetch_source(vpus, cube, job, source, arrived);
    }
    return count;
}

/* Sets the clocks to when each VPU starts, and returns the latest. */
static uint64_t start(struct vpus *vpus, struct cube *cube, struct vpu_job *job, uint64_t arrived)
{
    const uint64_t *waits[MAX_WAITS];
    const size_t wait_count = gather_sources(vpus, cube, job, arrived, waits);
    const uint32_t first = job->instruction->anchor.first_vpu, count = job->vpu_count;
    const uint32_t row = 1U << vpus->index_shift, queue_end = vpus->queue * row;
    const uint64_t cycle = vpus->cycle, *first_wait = waits[0], *last_wait = waits[wait_count - 1];
    uint64_t last = arrived;
    for (uint32_t k = 0; k < count; k++) {
        struct vpu *vpu = &vpus->units[first + k];
        uint64_t time = later(later(arrived, vpu->free), later(first_wait[k], last_wait[k]));
        for (size_t i = 1; i + 1 < wait_count; i++)
            time = later(time, waits[i][k]);
        const uint32_t place = vpu->oldest + row;
        vpus->started[vpu->oldest] = vpus->clocks[k] = time;
        vpu->oldest = place >= queue_end ? place - queue_end : place;
        vpu->free = time + cycle;
        last = later(last, time);
    }
    job->started = count > 0 ? vpus->clocks[0] : arrived;
    return last;
}

/* The upper half of the VPUs send to the lower until one is left, which then halves its
   own lanes. Each step waits for the one before, and keeps its VPU. */
static void fold(struct vpus *vpus, struct cube *cube, const struct vpu_job *job, uint64_t latency)
{
    const struct vpu_register anchor = job->instruction->anchor;
    const uint32_t vpu_bytes = 1U << vpus->vpu_shift, bytes = job->lanes * anchor.lane_bytes;
    uint64_t *clocks = vpus->clocks;
    uint32_t left = job->vpu_count;
    for (uint32_t half = vpus_holding(vpus, anchor, job->instruction->lanes) / 2; half; half /= 2) {
        for (uint32_t k = 0, j = half; j < left; k++, j++) {
            const uint32_t to = anchor.first_vpu + k;
            const uint32_t part = (uint32_t)earlier(vpu_bytes, bytes - j * vpu_bytes);
            clocks[k] = later(clocks[k], move(vpus, cube, to + half, to, part, clocks[j]));
            vpus->units[to].free = clocks[k] + vpus->cycle;
            clocks[k] += latency;
        }
        left = (uint32_t)earlier(left, half);
    }
    const uint32_t own_lanes = (uint32_t)earlier(job->lanes, vpu_bytes / anchor.lane_bytes);
    for (uint32_t lanes = 1; lanes < own_lanes; lanes *= 2) {
        vpus->units[anchor.first_vpu].free = clocks[0] + vpus->cycle;
        clocks[0] += latency;
    }
}

static struct outcome work(struct vpus *vpus, struct cube *cube, const struct vpu_job *job)
{
    switch (job->instruction->kind) {
    case VPU_LOAD:
        return pimsim_vpus_load(vpus, cube, job);
    case VPU_STORE:
        return pimsim_vpus_store(vpus, cube, job);
    case VPU_BROADCAST:
        return pimsim_vpus_broadcast(vpus, cube, job);
    case VPU_FOLD:
        fold(vpus, cube, job, job->instruction->cycles * vpus->cycle);
        return (struct outcome){vpus->clocks[0], 0, CAUSE_LATENCY};
    default:
        return (struct outcome){.cause = CAUSE_LATENCY};
    }
}

/* Adds the unit's latency, which a fold has paid already, and marks the result on the
   scoreboard. LAST is the latest of the clocks. Returns when the last VPU is done. */
static uint64_t finish(struct vpus *vpus, const struct vpu_job *job, uint64_t last)
{
    const struct vpu_instruction *instruction = job->instruction;
    const uint64_t latency = instruction->kind == VPU_FOLD ? 0 : instruction->cycles * vpus->cycle;
    uint64_t *ready = ready_times(vpus, instruction->anchor);
    const size_t count = instruction->has_result ? job->vpu_count : 0;
    for (size_t k = 0; k < count; k++)
        ready[k] = vpus->clocks[k] + latency;
    return last + latency;
}

static void count_activity(struct cube *cube, const struct vpu_job *job)
{
    const struct vpu_instruction *instruction = job->instruction;
    struct activity *activity = cube->activity;
    uint64_t lane_bytes = instruction->has_result ? instruction->anchor.lane_bytes : 0;
    for (uint32_t i = 0; i < instruction->source_count; i++)
        lane_bytes += instruction->sources[i].lane_bytes;
    activity->register_bytes += lane_bytes * job->lanes;
    activity->link_bytes += cube_packet_bytes(cube, instruction->word_bytes);
    if (instruction->answers_host)
        activity->link_bytes += cube_packet_bytes(cube, instruction->anchor.lane_bytes);
    else if (instruction->unit >= 0)
        activity->unit_bytes[instruction->unit] +=
            (uint64_t)instruction->anchor.lane_bytes * job->lanes;
}

/* As far as the job takes the end of the work, what it waited for is to blame, and latency
   for the rest. If it started as it arrived, the pace of its arrival counts too: that of the
   caches, or else that of issue. */
static void take_blame(struct vpus *vpus, const struct vpu_job *job, struct outcome outcome,
                       bool started_at_once)
{
    struct blame *blame = &vpus->blame;
    const uint32_t site = job->instruction->site;
    const uint64_t yield_start = later(job->sent, vpus->coherent), end = blame->end;
    vpus->coherent = later(yield_start, job->coherent);
    if (job->done <= end)
        return;

    const uint64_t coherence = started_at_once ? vpus->coherent - yield_start : 0;
    const uint64_t write_backs = earlier(job->write_backs, outcome.waited);
    if (job->coherent > job->sent)
        blame_extend(blame,
                     earlier(job->done, later(job->coherent, end + later(coherence, write_backs))),
                     site, CAUSE_COHERENCE);
    blame_extend(blame, earlier(job->done, blame->end + outcome.waited - write_backs), site,
                 outcome.cause);
    if (started_at_once && !job->was_queued)
        blame_extend(blame, earlier(job->done, blame->end + vpus->issue_debt), site, CAUSE_ISSUE);
    blame_extend(blame, job->done, site, CAUSE_LATENCY);
    vpus->issue_debt = 0;
}

static uint64_t wait_for_answer(struct vpus *vpus, uint64_t now, uint64_t done)
{
    const uint64_t answered = later(now, done + vpus->trip);
    blame_extend(&vpus->blame, answered, vpus->last_site, CAUSE_LATENCY);
    blame_stall(&vpus->blame, now, answered);
    return answered;
}

uint64_t pimsim_vpus_run(struct vpus *vpus, struct cube *cube, struct vpu_job *job)
{
    const uint64_t arrived = later(job->sent, job->coherent) + vpus->trip;
    const uint64_t last_start = start(vpus, cube, job, arrived);
    const struct outcome outcome =
        job->vpu_count > 0 ? work(vpus, cube, job) : (struct outcome){.cause = CAUSE_LATENCY};
    job->done = finish(vpus, job, later(last_start, outcome.done));
    take_blame(vpus, job, outcome, last_start == arrived);
    count_activity(cube, job);

    if (job->instruction->kind == VPU_FENCE)
        return pimsim_vpus_drain(vpus, cube, job->sent);
    return job->instruction->answers_host ? wait_for_answer(vpus, job->sent, job->done) : job->sent;
}

uint64_t pimsim_vpus_drain(struct vpus *vpus, struct cube *cube, uint64_t now)
{
    const uint64_t written = pimsim_cube_drain(cube);
    if (!vpus->is_busy)
        return now;
    vpus->is_busy = false;
    blame_extend(&vpus->blame, written, vpus->last_site, CAUSE_BANDWIDTH);
    return wait_for_answer(vpus, now, vpus->blame.end);
}
