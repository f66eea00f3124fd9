/* Sums the channel's entries for kernels, of which several processes may each have one. */

#include "config.h"

#include "sim/launched.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

const struct lane_state_name lane_state_names[LANE_STATES] = {
    [LANE_FETCHING] = {"fetch", "fetching code"},
    [LANE_RUNNING] = {"run", "running"},
    [LANE_INTERLOCKED] = {"interlock", "load interlock"},
    [LANE_QUEUED] = {"queue", "full queue"},
    [LANE_DRAINING] = {"drain", "draining"},
};

static void add_figures(struct lane_figures *sum, const struct lane_figures *part)
{
    sum->launches += part->launches;
    sum->words += part->words;
    sum->operations += part->operations;
    sum->flops += part->flops;
    sum->local_bytes += part->local_bytes;
    sum->remote_bytes += part->remote_bytes;
    sum->requests += part->requests;
    sum->loads += part->loads;
    sum->load_ps += part->load_ps;
    for (size_t i = 0; i < LANE_STATES; i++)
        sum->state_ps[i] += part->state_ps[i];
}

static void add_entry(struct launched_figures *figures, const struct channel_kernel *entry)
{
    figures->launches += entry->launches;
    figures->time_ps += entry->time_ps;
    figures->held_ps += entry->held_ps;
    for (size_t i = 0; i < CUBE_MAX_LANES; i++)
        add_figures(&figures->sum, &entry->lanes[i]);
}

static void add_kernel(struct arena *arena, struct launched *launched,
                       const struct channel_kernel *entry)
{
    struct launched_figures figures = {
        arena_strndup(arena, entry->name, strnlen(entry->name, sizeof entry->name))};
    if (*entry->failure && !launched->failure)
        launched->failure =
            arena_strndup(arena, entry->failure, strnlen(entry->failure, sizeof entry->failure));
    if (entry->unfinished && !launched->failure)
        launched->failure =
            arena_printf(arena, "kernel '%s' outlived its process, so the times leave that job out",
                         figures.name);
    add_entry(&launched->total, entry);
    VECTOR_EACH(kernel, &launched->kernels) {
        if (strcmp(kernel->name, figures.name) == 0) {
            add_entry(kernel, entry);
            return;
        }
    }
    add_entry(&figures, entry);
    if (figures.launches || figures.sum.words)
        VECTOR_PUSH(arena, &launched->kernels, figures);
}

static int longest_first(const void *left, const void *right)
{
    const struct launched_figures *a = left, *b = right;
    if (a->time_ps != b->time_ps)
        return a->time_ps < b->time_ps ? 1 : -1;
    if (a->sum.words != b->sum.words)
        return a->sum.words < b->sum.words ? 1 : -1;
    return strcmp(a->name, b->name);
}

struct launched sum_launches(const struct run *run)
{
    const struct channel_kernel *entries = run->channel->kernels;
    const size_t count = MIN(run->channel->kernel_count, CHANNEL_MAX_KERNELS);
    struct launched launched = {0};
    for (size_t i = 0; i < count; i++)
        add_kernel(run->arena, &launched, &entries[i]);
    if (launched.kernels.count)
        qsort(launched.kernels.items, launched.kernels.count, sizeof *launched.kernels.items,
              longest_first);

    for (uint32_t number = 0; number < run->target.machine.lane.count; number++) {
        struct launched_figures lane = {.lane = number};
        for (size_t i = 0; i < count; i++)
            add_figures(&lane.sum, &entries[i].lanes[number]);
        lane.launches = lane.sum.launches;
        lane.time_ps = lane.held_ps = lane_time(&lane.sum);
        if (lane.launches || lane.sum.words)
            VECTOR_PUSH(run->arena, &launched.lanes, lane);
    }
    return launched;
}

/* A job that the program's death cut short has only its lanes' own times. */
double share_of_peak(const struct launched_figures *figures, const struct pim_machine *machine)
{
    const uint64_t held_ps = MAX(figures->held_ps, lane_time(&figures->sum));
    const double cycles = (double)held_ps / (double)lane_cycle_ps(machine);
    return held_ps ? (double)figures->sum.flops / (cycles * machine->lane.peak_flops) : 0;
}

uint64_t mean_load_latency(const struct lane_figures *figures)
{
    return figures->loads ? figures->load_ps / figures->loads : 0;
}
