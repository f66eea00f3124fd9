/* The file stays small however long the run. The first PIM instructions are each a
   slice; functions and bandwidth cover the whole run, but only as finely as its profile.

   Slices on one track must not overlap, so a group of VPUs has as many tracks as it
   ever has instructions under way. A lane has one, with its
   words under their kernel and its stalls as the gaps between them. Perfetto counts in whole
   nanoseconds. */

#include "config.h"

#include "sim/timeline.h"

#include "sim/json.h"
#include "sim/profile.h"
#include "sim/units.h"

#include <string.h>
#include <sys/param.h>

enum { MOST_SLICES = 20000, NS_PER_US = 1000, REGION_LEAD_PS = 1000 * PS_PER_NS };

/* The format's "processes", which are the headings that Perfetto shows. */
enum heading {
    HEADING_PROGRAM = 1,
    HEADING_BANDWIDTH,
    HEADING_VAULTS,
    HEADING_VPUS,
    HEADING_LANES
};

/* The format's "threads". Those of the VPUs follow these. */
enum { TRACK_FUNCTION = 100, TRACK_NOTE, TRACK_VPUS };
enum { TRACK_LANES = 1000000 };

struct track {
    uint16_t first_vpu, vpu_count;
    uint64_t free_ns;
};

/* The first events of one kind. */
struct slices {
    uint64_t count, first_omitted_ps;
    struct channel_event events[MOST_SLICES];
};

struct timeline {
    struct run *run;
    struct profile profile;
    bool has_origin;
    uint64_t origin_ps;
    struct slices instructions, words, kernels;

    VECTOR(struct track) tracks;
    json_t *events;
};

struct timeline *timeline_start(struct run *run)
{
    struct timeline *timeline = ARENA_NEW(run->arena, struct timeline, 1);
    timeline->run = run;
    profile_start(&timeline->profile, &run->target.machine);
    return timeline;
}

/* A region may begin late in the run. Events are only roughly in order, so its
   timeline starts a little before the first. */
static struct channel_event from_origin(struct timeline *timeline, struct channel_event event)
{
    if (timeline->run->region && !timeline->has_origin)
        timeline->origin_ps = event.start_ps - MIN(event.start_ps, REGION_LEAD_PS);
    timeline->has_origin = true;
    event.start_ps -= MIN(event.start_ps, timeline->origin_ps);
    event.end_ps -= MIN(event.end_ps, timeline->origin_ps);
    return event;
}

static void keep(struct slices *slices, struct channel_event event)
{
    if (slices->count < MOST_SLICES)
        slices->events[slices->count] = event;
    else if (slices->count == MOST_SLICES || event.start_ps < slices->first_omitted_ps)
        slices->first_omitted_ps = event.start_ps;
    slices->count++;
}

void timeline_add(struct timeline *timeline, const struct channel_event *logged)
{
    const struct channel_event event = from_origin(timeline, *logged);
    profile_add(&timeline->profile, &event);
    if (event.kind == EVENT_INSTRUCTION)
        keep(&timeline->instructions, event);
    else if (event.kind == EVENT_WORD)
        keep(&timeline->words, event);
    else if (event.kind == EVENT_KERNEL)
        keep(&timeline->kernels, event);
}

static double microseconds(uint64_t time_ns)
{
    return (double)time_ns / NS_PER_US;
}

static void put_name(struct timeline *timeline, enum heading heading, size_t track,
                     const char *name)
{
    json_array_append_new(timeline->events,
                          json_pack("{ss ss si sI s{ss}}", "ph", "M", "name",
                                    track ? "thread_name" : "process_name", "pid", heading, "tid",
                                    (json_int_t)(track ? track : heading), "args", "name", name));
}

static void put_slice(struct timeline *timeline, enum heading heading, size_t track,
                      const char *name, uint64_t start_ns, uint64_t end_ns, json_t *details)
{
    json_array_append_new(timeline->events,
                          json_pack("{ss so si sI sf sf so*}", "ph", "X", "name",
                                    json_name(name, timeline->run->arena), "pid", heading, "tid",
                                    (json_int_t)track, "ts", microseconds(start_ns), "dur",
                                    microseconds(end_ns - start_ns), "args", details));
}

static size_t claim_track(struct timeline *timeline, struct track wanted, uint64_t start_ns)
{
    size_t number = 0;
    for (; number < timeline->tracks.count; number++) {
        struct track *track = &timeline->tracks.items[number];
        if (track->first_vpu == wanted.first_vpu && track->vpu_count == wanted.vpu_count &&
            track->free_ns <= start_ns) {
            *track = wanted;
            return TRACK_VPUS + number;
        }
    }
    struct text name = {.arena = timeline->run->arena};
    if (wanted.vpu_count > 1)
        text_printf(&name, "VPUs %d-%d", wanted.first_vpu, wanted.first_vpu + wanted.vpu_count - 1);
    else
        text_printf(&name, wanted.vpu_count ? "VPU %d" : "no VPU", wanted.first_vpu);
    put_name(timeline, HEADING_VPUS, TRACK_VPUS + number, text_string(&name));
    VECTOR_PUSH(timeline->run->arena, &timeline->tracks, wanted);
    return TRACK_VPUS + number;
}

static json_t *details_of(struct run *run, const struct site_place *place)
{
    json_t *details = json_pack("{so}", "function", json_name(place->function, run->arena));
    if (place->source.line)
        json_object_set_new(details, "line", json_integer(place->source.line));
    return details;
}

static void put_instruction(struct timeline *timeline, const struct channel_event *event)
{
    struct run *run = timeline->run;
    const struct site_place *place = site_place(run, event->site);
    const struct channel_site *site = site_entry(run, event->site);
    const uint64_t start_ns = event->start_ps / PS_PER_NS;
    const uint64_t end_ns = MAX(event->end_ps / PS_PER_NS, start_ns + 1);
    const size_t track =
        claim_track(timeline, (struct track){site->first_vpu, site->vpu_count, end_ns}, start_ns);

    put_slice(timeline, HEADING_VPUS, track, place->instruction, start_ns, end_ns,
              details_of(run, place));
}

static void put_omitted(struct timeline *timeline, enum heading heading, size_t track,
                        const struct slices *slices, const char *what)
{
    if (slices->count <= MOST_SLICES)
        return;
    put_name(timeline, heading, track, "not shown");
    put_slice(timeline, heading, track,
              arena_printf(timeline->run->arena, "%ju more %s",
                           (uintmax_t)slices->count - MOST_SLICES, what),
              MIN(slices->first_omitted_ps, timeline->profile.end_ps) / PS_PER_NS,
              timeline->profile.end_ps / PS_PER_NS, NULL);
}

static void put_instructions(struct timeline *timeline)
{
    put_name(timeline, HEADING_VPUS, 0, "PIM instructions");
    for (size_t i = 0; i < MIN(timeline->instructions.count, MOST_SLICES); i++)
        put_instruction(timeline, &timeline->instructions.events[i]);
    put_omitted(timeline, HEADING_VPUS, TRACK_NOTE, &timeline->instructions, "instructions");
}

static void put_lane_slices(struct timeline *timeline, const struct slices *slices,
                            bool is_named[CUBE_MAX_LANES])
{
    struct run *run = timeline->run;
    for (size_t i = 0; i < MIN(slices->count, MOST_SLICES); i++) {
        const struct channel_event *event = &slices->events[i];
        const struct site_place *place = site_place(run, event->site);
        const size_t lane = event->lane % CUBE_MAX_LANES;
        const bool is_word = event->kind == EVENT_WORD;
        if (!is_named[lane])
            put_name(timeline, HEADING_LANES, TRACK_LANES + lane,
                     arena_printf(run->arena, "lane %2zu", lane));
        is_named[lane] = true;
        put_slice(timeline, HEADING_LANES, TRACK_LANES + lane,
                  is_word ? place->instruction : place->function, event->start_ps / PS_PER_NS,
                  event->end_ps / PS_PER_NS, is_word ? details_of(run, place) : NULL);
    }
}

static void put_lanes(struct timeline *timeline)
{
    bool is_named[CUBE_MAX_LANES] = {false};
    if (timeline->kernels.count + timeline->words.count == 0)
        return;
    put_name(timeline, HEADING_LANES, 0, "lanes");
    put_lane_slices(timeline, &timeline->kernels, is_named);
    put_lane_slices(timeline, &timeline->words, is_named);
    put_omitted(timeline, HEADING_LANES, TRACK_LANES + CUBE_MAX_LANES, &timeline->kernels,
                "runs of a kernel on a lane");
    put_omitted(timeline, HEADING_LANES, TRACK_LANES + CUBE_MAX_LANES + 1, &timeline->words,
                "bundles");
}

static uint64_t period_start_ns(const struct profile *profile, size_t period)
{
    return period * (profile->period_ps / PS_PER_NS);
}

static const char *function_in(struct timeline *timeline, size_t number)
{
    const struct period *period = &timeline->profile.periods[number];
    return period->has_site ? site_function(timeline->run, period->site) : "";
}

static void put_functions(struct timeline *timeline)
{
    const struct profile *profile = &timeline->profile;
    put_name(timeline, HEADING_PROGRAM, 0, "program");
    put_name(timeline, HEADING_PROGRAM, TRACK_FUNCTION, "function (sampled)");
    for (size_t first = 0, end = 0; first < profile_length(profile); first = end) {
        const char *name = function_in(timeline, first);
        while (end < profile_length(profile) && strcmp(function_in(timeline, end), name) == 0)
            end++;
        if (*name)
            put_slice(timeline, HEADING_PROGRAM, TRACK_FUNCTION, name,
                      period_start_ns(profile, first),
                      MIN(period_start_ns(profile, end), profile->end_ps / PS_PER_NS), NULL);
    }
}

/* BYTES has one figure for each period, and a last of 0. Only changes are written. */
static void put_counter(struct timeline *timeline, enum heading heading, const char *name,
                        const double *bytes)
{
    const struct profile *profile = &timeline->profile;
    uint64_t shown = UINT64_MAX;
    for (size_t i = 0; i <= profile_length(profile); i++) {
        const double rate = bytes[i] / (double)period_start_ns(profile, 1);
        const uint64_t hundredths = (uint64_t)(100 * rate + 0.5);
        if (hundredths == shown)
            continue;
        shown = hundredths;
        json_array_append_new(timeline->events,
                              json_pack("{ss ss si sf s{sf}}", "ph", "C", "name", name, "pid",
                                        heading, "ts", microseconds(period_start_ns(profile, i)),
                                        "args", "GB/s", (double)hundredths / 100));
    }
}

static void put_bandwidth(struct timeline *timeline)
{
    static const char *const names[TRAFFIC_KINDS] = {
        [TRAFFIC_READ] = "read", [TRAFFIC_WRITTEN] = "written", [TRAFFIC_HOST] = "for the host"};
    const struct profile *profile = &timeline->profile;
    double bytes[PROFILE_PERIODS + 1] = {0};
    put_name(timeline, HEADING_BANDWIDTH, 0, "all vaults");
    for (size_t kind = 0; kind < TRAFFIC_KINDS; kind++) {
        for (size_t i = 0; i < PROFILE_PERIODS; i++)
            bytes[i] = profile->periods[i].bytes[kind];
        put_counter(timeline, HEADING_BANDWIDTH, names[kind], bytes);
    }
    put_name(timeline, HEADING_VAULTS, 0, "each vault");
    for (size_t vault = 0; vault < profile->machine->vaults; vault++) {
        for (size_t i = 0; i < PROFILE_PERIODS; i++)
            bytes[i] = profile->periods[i].vault_bytes[vault];
        put_counter(timeline, HEADING_VAULTS,
                    arena_printf(timeline->run->arena, "vault %3zu", vault), bytes);
    }
}

bool timeline_write(struct timeline *timeline, const char *path)
{
    timeline->events = json_array();
    if (timeline->run->channel) {
        put_functions(timeline);
        put_instructions(timeline);
        put_lanes(timeline);
    }
    put_bandwidth(timeline);
    return json_write(
        json_pack("{so ss}", "traceEvents", timeline->events, "displayTimeUnit", "ns"),
        JSON_COMPACT, path, timeline->run->diag);
}
