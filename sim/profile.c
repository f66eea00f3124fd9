/* Traffic is summed over each period; code is sampled at each period's start. */

#include "config.h"

#include "sim/profile.h"

#include "sim/units.h"

#include <string.h>
#include <sys/param.h>

/* Long enough to hold a few bursts. */
enum { FIRST_PERIOD_PS = 100 * PS_PER_NS };

void profile_start(struct profile *profile, const struct pim_machine *machine)
{
    profile->machine = machine;
    profile->period_ps = FIRST_PERIOD_PS;
}

size_t profile_length(const struct profile *profile)
{
    return profile->end_ps ? (profile->end_ps - 1) / profile->period_ps + 1 : 0;
}

static void double_periods(struct profile *profile)
{
    struct period *periods = profile->periods;
    for (size_t i = 0; i < PROFILE_PERIODS / 2; i++) {
        struct period pair = periods[2 * i];
        for (size_t kind = 0; kind < TRAFFIC_KINDS; kind++)
            pair.bytes[kind] += periods[2 * i + 1].bytes[kind];
        for (size_t vault = 0; vault < profile->machine->vaults; vault++)
            pair.vault_bytes[vault] += periods[2 * i + 1].vault_bytes[vault];
        periods[i] = pair;
    }
    memset(periods + PROFILE_PERIODS / 2, 0, sizeof profile->periods / 2);
    profile->period_ps *= 2;
}

/* A request's bytes are spread over the time that they took on the bus. */
static void add_request(struct profile *profile, const struct channel_event *request)
{
    const struct pim_machine *machine = profile->machine;
    const size_t vault = request->address / machine->block_bytes % machine->vaults;
    const uint64_t burst_ps = (uint64_t)(request->bytes * PS_PER_NS / vault_bandwidth(machine));
    const uint64_t end = request->end_ps, start = end - MIN(MAX(burst_ps, 1), end);
    for (uint64_t at = start, step; at < end; at += step) {
        step = MIN(end - at, profile->period_ps - at % profile->period_ps);
        const double bytes = request->bytes * (double)step / (double)(end - start);
        struct period *period = &profile->periods[at / profile->period_ps];
        period->vault_bytes[vault] += bytes;
        period->bytes[request->kind == EVENT_WRITE ? TRAFFIC_WRITTEN : TRAFFIC_READ] += bytes;
        if (request->is_from_host)
            period->bytes[TRAFFIC_HOST] += bytes;
    }
}

static void sample_site(struct profile *profile, const struct channel_event *event)
{
    const uint64_t length = profile->period_ps;
    for (uint64_t i = event->start_ps / length + (event->start_ps % length != 0);
         i < PROFILE_PERIODS && i * length < event->end_ps; i++) {
        profile->periods[i].has_site = true;
        profile->periods[i].site = event->site;
    }
}

void profile_add(struct profile *profile, const struct channel_event *event)
{
    profile->end_ps = MAX(profile->end_ps, event->end_ps);
    while (profile->end_ps / PROFILE_PERIODS >= profile->period_ps)
        double_periods(profile);
    if (event->kind == EVENT_READ || event->kind == EVENT_WRITE)
        add_request(profile, event);
    else
        sample_site(profile, event);
}
