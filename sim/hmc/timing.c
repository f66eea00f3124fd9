/* SPDX-License-Identifier: MIT */
/* How long an atomic command takes. The host's caches give up its line, and it then goes
   through the cube as a packet of the length that its entry gives. The host waits for the
   response. A posted command has none, and holds the host up only at a full vault. */

#include "config.h"

#include "sim/runtime/device.h"
#include "sim/runtime/site.h"
#include "sim/runtime/timing.h"

/* The fields 'flits' and 'reply' of isa-spec/hmc.isa. */
enum { FLITS_SHIFT = 7, FLITS_MASK = 0x1f, REPLY_SHIFT = 12, REPLY_MASK = 3 };

static struct cube_update update_of(const struct execution *execution, uint64_t cycle)
{
    const struct site *site = execution->site;
    uint16_t header;
    memcpy(&header, site->insn.opcode->match, sizeof header);
    return (struct cube_update){.address = execution->accesses->model_address,
                                .bytes = execution->accesses->bytes,
                                .request_flits = header >> FLITS_SHIFT & FLITS_MASK,
                                .response_flits = header >> REPLY_SHIFT & REPLY_MASK,
                                .operation = site->timed.cycles * cycle,
                                .writes = execution->accesses[execution->access_count - 1].writes};
}

DEVICE(hmc)
{
    const struct vpu_instruction *timed = &job->execution->site->timed;
    const struct vpus *vpus = pimsim_timing.vpus;
    const uint64_t to_link = vpus->trip - job->cube->link_latency;
    struct cube_update update = update_of(job->execution, vpus->cycle);

    job->coherent =
        pimsim_core_yield(job->core, update.address, update.bytes, update.writes, job->now);
    pimsim_cube_host_update(job->cube, &update, job->coherent + to_link);
    if (update.writes)
        pimsim_core_expect_store(job->core, update.address, update.bytes, update.done);
    if (timed->unit >= 0)
        job->cube->activity->unit_bytes[timed->unit] += update.bytes;

    job->started = update.accepted;
    job->done = update.done;
    job->waited = update.waited;
    job->cause = update.cause;
    job->answers_host = timed->answers_host;
    if (update.response_flits > 0) {
        job->resumed = update.answered + to_link;
    } else if (update.accepted > update.arrived) {
        job->resumed = update.accepted - vpus->trip;
    } else {
        job->issue_time = vpus->issue_interval;
        job->resumed = job->now + job->issue_time;
    }
}
