/* SPDX-License-Identifier: MIT */
/* Takes each word that a lane runs through the lanes' model, and into the channel.

   A lane that stalls before it has sent all of a word's requests is left midway. It sends the
   rest when its turn comes again, or they would book the vaults ahead of earlier lanes'.

   The host pays for a launch and goes on. The lanes keep abreast of its clock, so at a wait it
   stalls only for what they have left. */

#include "config.h"

#include "sim/runtime/kernel.h"

#include "sim/runtime/account.h"
#include "sim/runtime/entries.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/ledger.h"
#include "sim/runtime/log.h"
#include "sim/runtime/probe.h"
#include "sim/runtime/session.h"
#include "sim/runtime/timing.h"
#include "sim/runtime/trace.h"
#include "sim/runtime/word.h"

/* A lane may be this many cycles ahead of another. It is less than any access takes. */
enum { SLACK_CYCLES = 16, FUNCTIONAL_SLACK_CYCLES = 1 << 15 };

struct watched_job {
    struct job_view *view; /* NULL once the host has waited for it */
    struct ledger *ledger;
    uint64_t started; /* or when the region did, if that was later */
    bool is_counted;  /* its launch was */
};

struct watched_lane {
    struct ledger *ledger;
    const struct channel_site *site; /* of its last word, */
    uint64_t begun;                  /* when that began, */
    bool drains;                     /* and whether it waits for all accesses */
    bool has_code;
};

static struct lanes *lanes;
static struct watched_job jobs[CUBE_MAX_LANES]; /* by the number of their first lane */
static struct watched_lane watched[CUBE_MAX_LANES];
static struct lane_figures uncounted;

static void log_span(enum event_kind kind, const struct channel_site *site, uint32_t lane,
                     uint64_t start, uint64_t end)
{
    if (pimsim_channel->logs_sites && pimsim_timing.is_counted)
        pimsim_log((struct channel_event){.start_ps = start,
                                          .end_ps = end,
                                          .site = entry_number(site),
                                          .kind = (uint8_t)kind,
                                          .lane = (uint8_t)lane});
}

static inline struct lane_figures *figures_of(uint32_t number)
{
    return pimsim_timing.is_counted ? &watched[number].ledger->entry->lanes[number] : &uncounted;
}

static void count_requests(const struct timed_lane *lane)
{
    struct channel *channel = pimsim_channel;
    struct lane_figures *figures = lane->figures;
    uint64_t read = 0, written = 0, remote = 0, all = 0;
    for (uint32_t i = 0; i < lane->request_count; i++) {
        const struct lane_request *request = &lane->requests[i];
        all += request->payload;
        read += request->kind == LANE_STORE ? 0 : request->payload;
        written += request->kind == LANE_LOAD ? 0 : request->payload;
        if (quadrant_at(&lanes->quadrants, request->placed) != lane->quadrant)
            remote += request->payload;
        figures->loads += request->kind == LANE_LOAD;
        channel_add(&channel->vault_bytes[(request->placed >> __builtin_ctz(lanes->block_bytes)) &
                                          (channel->machine.vaults - 1)],
                    (uint64_t)request->payload << (request->kind == LANE_STORE_ADD));
    }
    figures->requests += lane->request_count;
    figures->local_bytes += all - remote;
    figures->remote_bytes += remote;
    channel_add(&channel->bytes_read, read);
    channel_add(&channel->bytes_written, written);
    channel_add(&channel->remote_bytes, remote);
}

/* Gives LANE the word's requests, and counts it. */
static inline const struct word_digest *take_word(struct timed_lane *lane,
                                                  const struct word_step *step)
{
    if (!step->word->observed)
        step->word->observed = pimsim_digest_word(step->word);
    const struct word_digest *digest = step->word->observed;
    lane->cycles = step->repeat ? step->repeat : 1;
    for (size_t i = 0; i < step->access_count; i++)
        pimsim_coalesce(lanes, lane, digest, &step->accesses[i]);
    if (!pimsim_timing.is_counted)
        return digest;

    struct lane_figures *figures = lane->figures;
    figures->words++;
    figures->operations += digest->once.operations + digest->each_repeat.operations * step->repeat;
    figures->flops += digest->once.flops + digest->each_repeat.flops * step->repeat;
    for (size_t i = 0; step->has_masks && i < step->word->atom_count; i++)
        figures->flops -= (uint64_t)digest->flops[i] * step->masked_off[i];
    channel_add(&digest->site->executions, 1);
    if (lane->request_count)
        count_requests(lane);
    if (pimsim_channel->trace_path[0])
        pimsim_trace_word(digest->site, lane);
    return digest;
}

static void count_step(struct lane_view *view, const struct word_step *step)
{
    struct timed_lane *lane = &lanes->lanes[view->number];
    lane->figures = figures_of(view->number);
    take_word(lane, step);
    lane->request_count = 0;
    view->clock_ps += lane->cycles * lanes->cycle;
}

/* Takes the lane's word as far as its next stall, or its end. */
static inline void go_on(struct lane_view *view)
{
    struct timed_lane *lane = &lanes->lanes[view->number];
    const struct watched_lane *watch = &watched[view->number];
    view->is_midway = !pimsim_lane_end(lanes, lane);
    if (!view->is_midway) {
        log_span(EVENT_WORD, watch->site, lane->number, watch->begun, lane->clock);
        if (watch->drains)
            pimsim_lane_drain(lanes, lane);
    }
    view->clock_ps = lane->clock;
}

static void resumed(struct lane_view *view)
{
    lanes->lanes[view->number].figures = figures_of(view->number);
    go_on(view);
}

/* The words that a kernel can reach are fetched as if they were consecutive. */
static __attribute__((cold)) void fetch_code(struct timed_lane *lane,
                                             const struct pim_kernel *kernel)
{
    watched[lane->number].has_code = true;
    pimsim_lane_fetch(lanes, lane,
                      model_host_address((uintptr_t)watched[lane->number].ledger->code),
                      (uint64_t)kernel->words * kernel->image->word_bytes);
}

static void time_step(struct lane_view *view, const struct word_step *step)
{
    struct timed_lane *lane = &lanes->lanes[view->number];
    struct watched_lane *watch = &watched[view->number];
    lane->figures = figures_of(view->number);

    const struct word_digest *digest = take_word(lane, step);
    watch->site = digest->site;
    watch->drains = step->halts || digest->fences;
    lane->cause_ps = time_of_word(watch->ledger, step->word->index, digest->site)->cause_ps;
    if (!watch->has_code)
        fetch_code(lane, view->job->kernel);
    pimsim_lane_begin(lanes, lane, digest->uses, digest->use_count);

    view->is_midway = lane->request_count && lane->clock != view->clock_ps;
    view->clock_ps = watch->begun = lane->clock;
    if (!view->is_midway)
        go_on(view);
}

/* The host does nothing else for LENGTH. Returns when it goes on. */
static uint64_t hold_host(struct channel_site *site, uint64_t length, enum stall_cause cause)
{
    const uint64_t end = pimsim_core_now(pimsim_timing.core) + length;
    pimsim_core_advance(pimsim_timing.core, end);
    if (pimsim_timing.is_counted)
        channel_add(&site->time_ps[cause], length);
    return end;
}

static void build_lanes(void)
{
    lanes = pimsim_map(sizeof *lanes);
    pimsim_lanes_init(lanes, &pimsim_channel->machine, pimsim_timing.cube);
}

static void launched(struct job_view *view)
{
    if (!lanes)
        build_lanes();
    timing_count_thread();
    pimsim_catch_up(0);
    lanes->core = pimsim_channel->host.is_modelled ? pimsim_timing.core : NULL;

    struct ledger *ledger = pimsim_ledger_of(view->kernel);
    uint64_t start = lanes_are_running() ? pimsim_earliest_lane_ps : 0;
    if (pimsim_timing.core)
        start = hold_host(ledger->site, pimsim_channel->machine.lane.launch_ps, CAUSE_ISSUE) +
                lanes->trip;
    view->observed = &jobs[view->lanes[0]->number];
    jobs[view->lanes[0]->number] =
        (struct watched_job){view, ledger, start, pimsim_timing.is_counted};
    ledger->jobs++;
    ledger->entry->launches += pimsim_timing.is_counted;
    ledger->entry->unfinished += pimsim_timing.is_counted;

    for (uint32_t rank = 0; rank < view->lane_count; rank++) {
        const uint32_t number = view->lanes[rank]->number;
        watched[number] = (struct watched_lane){ledger};
        lanes->lanes[number].clock = view->lanes[rank]->clock_ps = start;
        figures_of(number)->launches++;
    }
}

/* The program may never ask, and its figures would pass for those of a whole job. */
static void failed(struct lane_view *view, const char *message)
{
    char *failure = watched[view->number].ledger->entry->failure;
    if (pimsim_timing.is_counted && !*failure)
        memcpy(failure, message, strnlen(message, CHANNEL_NAME_SIZE - 1));
}

static void awaited(void)
{
    pimsim_catch_up(0);
}

/* The answer tells of the moment when the question reached the cube. */
static uint64_t polled(struct job_view *view)
{
    const struct watched_job *job = view->observed;
    pimsim_catch_up(0);
    const uint64_t length = later(2 * lanes->trip, lanes->cycle);
    return hold_host(job->ledger->site, length, CAUSE_LATENCY) - lanes->trip;
}

/* Returns when the last of a job's lanes is done. One that was stopped may have work in hand. */
static uint64_t end_lanes(const struct watched_job *job)
{
    uint64_t end = job->started;
    for (uint32_t rank = 0; rank < job->view->lane_count; rank++) {
        struct lane_view *view = job->view->lanes[rank];
        struct timed_lane *lane = &lanes->lanes[view->number];
        if (!watched[lane->number].has_code)
            continue;
        while (view->is_midway)
            resumed(view);
        pimsim_lane_drain(lanes, lane);
        log_span(EVENT_KERNEL, job->ledger->site, lane->number, job->started, lane->clock);
        end = later(end, lane->clock);
    }
    return end;
}

static void wait_for(const struct watched_job *job)
{
    const uint64_t end = end_lanes(job), now = pimsim_core_now(pimsim_timing.core);
    const uint64_t answered = later(now, end + lanes->trip);
    if (pimsim_timing.is_counted) {
        job->ledger->entry->time_ps += end - job->started;
        job->ledger->entry->held_ps += (end - job->started) * job->view->lane_count;
        pimsim_blame_kernel(job->ledger, answered - now);
    }
    pimsim_core_advance(pimsim_timing.core, answered);
    pimsim_publish_timing();
}

static void collected(struct job_view *view)
{
    struct watched_job *job = view->observed;
    if (!job->view)
        return;
    if (pimsim_timing.core)
        wait_for(job);
    job->view = NULL;
    job->ledger->entry->unfinished -= job->is_counted;
    if (--job->ledger->jobs == 0)
        pimsim_clear_ledger(job->ledger);
}

void pimsim_start_counting_kernels(void)
{
    for (struct watched_job *job = jobs; lanes && job < jobs + CUBE_MAX_LANES; job++)
        if (job->view && pimsim_timing.core)
            job->started = later(job->started, pimsim_core_now(pimsim_timing.core));
}

void pimsim_finish_kernels(void)
{
    if (!lanes)
        return;
    pimsim_run_lanes(UINT64_MAX);
    for (struct watched_job *job = jobs; job < jobs + CUBE_MAX_LANES; job++)
        if (job->view)
            collected(job->view);
}

void pimsim_forget_kernels(void)
{
    lanes = NULL;
    memset(jobs, 0, sizeof jobs);
    pimsim_forget_ledgers();
}

void pimsim_watch_kernels(void)
{
    static struct lane_observer observer = {
        .launched = launched, .awaited = awaited, .collected = collected, .failed = failed};
    const bool is_timed = !pimsim_channel->is_functional;
    observer.stepped = is_timed ? time_step : count_step;
    observer.resumed = resumed;
    observer.polled = is_timed ? polled : NULL;
    observer.slack_ps = lane_cycle_ps(&pimsim_channel->machine) *
                        (is_timed ? SLACK_CYCLES : FUNCTIONAL_SLACK_CYCLES);
    pimsim_lane_observer = &observer;
}
