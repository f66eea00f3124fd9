/* There are no links, no crossbar and no VPUs here, so the figures can be set beside
   those of a simulator of DRAM. */

#include "config.h"

#include "sim/replay.h"

#include "sim/model/feed.h"
#include "sim/read-requests.h"

/* About 53 days, which leaves the model's sums room. */
#define LAST_PS (UINT64_C(1) << 62)

enum { PROGRESS_REQUESTS = 1 << 16 };

struct replay {
    struct run *run;
    struct replay_figures figures;
    struct cube cube;
    struct feed feed;
};

static void observe(void *observer, const struct cube_event *request)
{
    struct replay *replay = observer;
    if (!request->writes)
        replay->figures.read_latency_ps += request->done - request->arrived;
    if (replay->run->timeline || replay->run->requests)
        record_event(replay->run,
                     &(struct channel_event){.start_ps = request->arrived,
                                             .end_ps = request->done,
                                             .address = request->address,
                                             .bytes = (uint16_t)request->bytes,
                                             .kind = request->writes ? EVENT_WRITE : EVENT_READ});
}

/* As in DRAMsim3, an address stands for the aligned request that holds it. */
static uint64_t aligned(uint64_t address, uint32_t bytes, uint32_t block_bytes)
{
    const uint64_t offset = address & (block_bytes - 1), start = offset - offset % bytes;
    return address - offset + (start + bytes <= block_bytes ? start : start - bytes);
}

static void feed_trace(struct replay *replay, struct request_reader *reader)
{
    const struct pim_machine *machine = &replay->run->target.machine;
    struct progress *progress = &replay->run->progress;
    const uint32_t bytes = (uint32_t)replay->figures.request_bytes;
    struct trace_request request;
    for (uint64_t count = 1; requests_next(reader, &request); count++) {
        pimsim_feed(&replay->feed, aligned(request.address, bytes, machine->block_bytes), bytes,
                    request.writes, request.cycle * machine->dram.tck_ps);
        replay->figures.writes += request.writes;
        replay->figures.reads += !request.writes;
        if (count % PROGRESS_REQUESTS == 0 && progress_is_due(progress))
            progress_show(progress, count, "requests", replay->feed.now);
    }
    progress_erase(progress);
}

static struct report report_replay(struct replay *replay)
{
    struct run *run = replay->run;
    struct report report = {.target = &run->target,
                            .replay = &replay->figures,
                            .is_timed = true,
                            .total.time_ps = pimsim_cube_drain(&replay->cube),
                            .vault_count = run->target.machine.vaults};
    report.vaults = ARENA_NEW(run->arena, struct vault_figures, report.vault_count);
    for (size_t i = 0; i < report.vault_count; i++)
        report.vaults[i].bytes = report.vaults[i].bus_bytes =
            replay->cube.own_activity.dram_bytes[i];
    report.energy = estimate_energy(&run->target.machine, &replay->cube.own_activity, &report.host,
                                    report.total.time_ps);
    return report;
}

bool replay(struct run *run, const char *path, uint32_t request_bytes, uint32_t outstanding,
            struct report *report)
{
    const struct pim_machine *machine = &run->target.machine;
    struct request_reader reader;
    if (!requests_open(&reader, path, LAST_PS / machine->dram.tck_ps, run->diag))
        return false;

    struct replay *replay = ARENA_NEW(run->arena, struct replay, 1);
    replay->run = run;
    replay->figures.request_bytes = request_bytes;
    replay->figures.outstanding = replay->feed.outstanding = outstanding;
    replay->feed.cube = &replay->cube;
    pimsim_cube_init(&replay->cube, machine);
    replay->cube.observe = observe;
    replay->cube.observer = replay;
    feed_trace(replay, &reader);
    requests_close(&reader);

    if (run->diag->errors)
        return false;
    if (replay->figures.reads + replay->figures.writes == 0)
        return diag_error(run->diag, "'%s' has no requests", reader.name);
    *report = report_replay(replay);
    return true;
}
