/* The report as JSON. Scripts depend on these keys: add to them, and change none.
   Nothing here may depend on a path, a date or the environment. */

#include "config.h"

#include "sim/json.h"
#include "sim/model/quadrant.h"
#include "sim/report.h"

#include <string.h>

enum { REPORT_FORMAT = 1 };

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
}

static void set_count(json_t *object, const char *key, uint64_t count)
{
    set(object, key, json_integer((json_int_t)count));
}

static void set_time(json_t *object, const char *key, uint64_t picoseconds)
{
    set(object, key, json_real(nanoseconds(picoseconds)));
}

static json_t *add_object(json_t *parent, const char *key)
{
    set(parent, key, json_object());
    return json_object_get(parent, key);
}

static json_t *add_array(json_t *parent, const char *key)
{
    set(parent, key, json_array());
    return json_object_get(parent, key);
}

static json_t *append_object(json_t *array)
{
    json_array_append_new(array, json_object());
    return json_array_get(array, json_array_size(array) - 1);
}

static void set_place(json_t *object, struct place place, struct arena *arena)
{
    set(object, "file", json_name(base_name(place.file), arena));
    set_count(object, "line", place.line);
}

static void set_limit(json_t *object, const struct cost *cost)
{
    const enum stall_cause chief = chief_cause(cost);
    set(object, "limited_by",
        chief == CAUSE_COUNT ? json_null() : json_string(cause_names[chief].key));
}

static void add_causes(json_t *object, const struct cost *cost)
{
    set_limit(object, cost);
    json_t *causes = add_object(object, "causes_ns");
    for (size_t i = 0; i < CAUSE_COUNT; i++)
        set_time(causes, cause_names[i].key, cost->cause_ps[i]);
}

static void add_time_and_energy(json_t *root, const struct report *report)
{
    set_time(root, "time_ns", report->total.time_ps);
    if (!report->replay && !report->replayed_isa) {
        add_causes(root, &report->total);
        set_count(root, "computed_bytes", report->computed_bytes);
    }
    if (!report->replayed_isa) {
        set(root, "bandwidth_gb_per_s", json_real(report_bandwidth(report)));
        set(root, "peak_gb_per_s", json_real(peak_bandwidth(&report->target->machine)));
    }
    set(root, "energy_nj", json_real(report->energy.total_nj));
    json_t *energy = add_object(root, "energy");
    for (size_t i = 0; i < ENERGY_PARTS; i++)
        if ((i != ENERGY_HOST || report->host.is_modelled) &&
            (i < ENERGY_DEVICE || report->energy.part_nj[i] > 0))
            set(energy, energy_names[i].key, json_real(report->energy.part_nj[i]));
}

static void add_replay(json_t *object, const struct replay_figures *replay)
{
    set_count(object, "reads", replay->reads);
    set_count(object, "writes", replay->writes);
    set_count(object, "request_bytes", replay->request_bytes);
    if (replay->outstanding)
        set_count(object, "outstanding", replay->outstanding);
    if (replay->reads)
        set_time(object, "mean_read_latency_ns", replay->read_latency_ps / replay->reads);
}

static void add_pim(json_t *pim, const struct report *report)
{
    set_count(pim, "instructions", report->total.pim_instructions);
    set_count(pim, "bytes_read", report->bytes_read);
    set_count(pim, "bytes_written", report->bytes_written);
    set_count(pim, "remote_bytes", report->remote_bytes);
}

static void add_callees(json_t *array, const struct report *report, struct arena *arena)
{
    VECTOR_EACH(callee, &report->callees) {
        json_t *object = append_object(array);
        set(object, "name", *callee->name ? json_name(callee->name, arena) : json_null());
        set_count(object, "calls", callee->calls);
        set(object, "charged", json_boolean(callee->is_charged));
    }
}

static void add_host(json_t *object, const struct report *report, struct arena *arena)
{
    const struct channel_host *host = &report->host;
    set(object, "modelled", json_boolean(host->is_modelled));
    set_count(object, "instructions", host->instructions);
    if (!host->is_modelled)
        return;
    set_count(object, "charged_calls", host->charged_calls);
    set_count(object, "uncharged_calls", host->uncharged_calls);
    add_callees(add_array(object, "callees"), report, arena);
    if (!report->is_timed)
        return;
    set_count(object, "bytes_read", host->bytes_read);
    set_count(object, "bytes_written", host->bytes_written);
    set_count(object, "lines_written_back", host->lines_written_back);
    set_count(object, "lines_invalidated", host->lines_invalidated);
}

static void add_vaults(json_t *array, const struct report *report)
{
    for (size_t i = 0; i < report->vault_count; i++) {
        json_t *vault = append_object(array);
        set_count(vault, "bytes", report->vaults[i].bytes);
        if (report->is_timed)
            set_count(vault, "bus_bytes", report->vaults[i].bus_bytes);
        set_count(vault, "operations", report->vaults[i].operations);
    }
}

static void add_launched_keys(json_t *object, const struct report *report,
                              const struct launched_figures *figures)
{
    const struct lane_figures *sum = &figures->sum;
    set_count(object, "launches", figures->launches);
    set_count(object, "bundles", sum->words);
    set_count(object, "operations", sum->operations);
    set_count(object, "flops", sum->flops);
    set_count(object, "requests", sum->requests);
    set_count(object, "loads", sum->loads);
    set_count(object, "local_bytes", sum->local_bytes);
    set_count(object, "remote_bytes", sum->remote_bytes);
    if (!report->is_timed)
        return;
    set_time(object, "time_ns", figures->time_ps);
    set(object, "share_of_peak", json_real(share_of_peak(figures, &report->target->machine)));
    if (sum->loads)
        set_time(object, "mean_load_latency_ns", mean_load_latency(sum));
    json_t *states = add_object(object, "lane_ns");
    for (size_t i = 0; i < LANE_STATES; i++)
        set_time(states, lane_state_names[i].key, sum->state_ps[i]);
}

static void add_launched(json_t *launched, const struct report *report, struct arena *arena)
{
    add_launched_keys(launched, report, &report->launched.total);
    if (report->launched.failure)
        set(launched, "failure", json_name(report->launched.failure, arena));
    json_t *kernels = add_array(launched, "kernels"), *lanes = add_array(launched, "lanes");
    VECTOR_EACH(kernel, &report->launched.kernels) {
        json_t *object = append_object(kernels);
        set(object, "name", json_name(kernel->name, arena));
        add_launched_keys(object, report, kernel);
    }
    VECTOR_EACH(lane, &report->launched.lanes) {
        json_t *object = append_object(lanes);
        set_count(object, "lane", lane->lane);
        set_count(object, "quadrant", quadrant_of_lane(&report->target->machine, lane->lane));
        add_launched_keys(object, report, lane);
    }
}

static void add_cost_keys(json_t *object, const struct report *report, const struct cost *cost)
{
    set_count(object, "pim_instructions", cost->pim_instructions);
    if (report->host.is_modelled)
        set_count(object, "host_instructions", cost->host_instructions);
    if (report->is_timed) {
        set_time(object, "time_ns", cost->time_ps);
        add_causes(object, cost);
    }
}

static void add_functions(json_t *array, const struct report *report, struct arena *arena)
{
    VECTOR_EACH(function, &report->functions) {
        json_t *object = append_object(array);
        set(object, "name", json_name((*function)->name, arena));
        add_cost_keys(object, report, &(*function)->cost);
    }
}

static void add_sites(json_t *files, const struct report *report)
{
    json_t *array = NULL;
    VECTOR_EACH(site, &report->sites) {
        if (!array || strcmp(site->fingerprint, site[-1].fingerprint) != 0)
            array = add_array(files, site->fingerprint);
        json_t *object = append_object(array);
        set_count(object, "address", site->address);
        set(object, "kind", json_string(site->is_host ? "host" : "pim"));
        set_count(object, "executions", site->executions);
        if (site->is_host && site->executions)
            set_count(object, "instructions", site_instructions(site));
        if (report->is_timed) {
            set_time(object, "time_ns", site->cost.time_ps);
            set_limit(object, &site->cost);
        }
    }
}

static void add_line(json_t *object, const struct report *report, const struct listed_line *line,
                     struct arena *arena)
{
    if (line->omitted) {
        set_count(object, "omitted", line->omitted);
        return;
    }
    set_count(object, "address", line->address);
    set(object, "kind", json_string(line->is_host ? "host" : "pim"));
    set(object, "text", json_name(line->text, arena));
    if (line->site)
        set_count(object, "executions", line->site->executions);
    if (line->site && line->site->address == line->address && report->is_timed) {
        set_time(object, "time_ns", line->site->cost.time_ps);
        set_limit(object, &line->site->cost);
    }
    if (line->place.file)
        set_place(object, line->place, arena);
    json_t *source = line->source.count ? add_array(object, "source") : NULL;
    VECTOR_EACH(text, &line->source)
        json_array_append_new(source, json_name(*text, arena));
}

static void add_loops(json_t *array, const struct report *report, const loop_list *loops,
                      struct arena *arena)
{
    VECTOR_EACH(loop, loops) {
        json_t *object = append_object(array);
        set(object, "function", json_name(loop->function, arena));
        set(object, "is_loop", json_boolean(loop->is_loop));
        add_cost_keys(object, report, &loop->cost);
        json_t *lines = add_array(object, "lines");
        VECTOR_EACH(line, &loop->lines)
            add_line(append_object(lines), report, line, arena);
    }
}

static void add_findings(json_t *array, const finding_list *findings, struct arena *arena)
{
    VECTOR_EACH(finding, findings) {
        json_t *object = append_object(array);
        set(object, "cause", json_string(finding->cause));
        json_t *registers = add_array(object, "registers");
        VECTOR_EACH(name, &finding->registers)
            json_array_append_new(registers, json_name(*name, arena));
        set(object, "function", json_name(finding->place->function, arena));
        set(object, "instruction", json_name(finding->place->instruction, arena));
        if (finding->place->source.line)
            set_place(object, finding->place->source, arena);
    }
}

/* From the text of a machine file, so that no parameter can be forgotten here. */
static void add_parameters(json_t *object, const struct pim_machine *machine, struct arena *arena)
{
    const size_t size = pim_machine_print(machine, NULL, 0) + 1;
    char *text = arena_alloc(arena, size, 1), *rest = NULL;
    pim_machine_print(machine, text, size);
    for (const char *key; (key = strtok_r(text, " =\n", &rest)); text = NULL) {
        const char *word = strtok_r(NULL, " =\n", &rest);
        json_t *number = strcmp(key, "name") != 0 ? json_loads(word, JSON_DECODE_ANY, NULL) : NULL;
        set(object, key, number ? number : json_string(word));
    }
}

json_t *report_json(const struct report *report, const loop_list *loops, struct arena *arena)
{
    json_t *root = json_object();
    set_count(root, "format", REPORT_FORMAT);
    set(root, "release", json_string(PACKAGE_VERSION));
    set(root, "machine", json_name(report->target->machine.name, arena));
    set(root, "exit_status", json_integer(report->exit_status));
    if (report->signal)
        set(root, "signal", json_integer(report->signal));
    if (report->region) {
        json_t *region = add_object(root, "region");
        set(region, "name", json_name(report->region, arena));
        set_count(region, "calls", report->region_calls);
    }
    if (report->is_timed)
        add_time_and_energy(root, report);
    if (report->replay)
        add_replay(add_object(root, "replay"), report->replay);
    else if (report->replayed_isa)
        set(add_object(root, "replay"), "isa", json_name(report->replayed_isa, arena));
    else if (report->is_timed)
        set_count(root, "threads", report->threads);
    if (report->findings)
        add_findings(add_array(root, "findings"), report->findings, arena);
    add_pim(add_object(root, "pim"), report);
    if (report->launched.kernels.count)
        add_launched(add_object(root, "launched"), report, arena);
    add_host(add_object(root, "host"), report, arena);
    set(root, "vault_balance", json_real(report_balance(report)));
    add_vaults(add_array(root, "vaults"), report);
    add_functions(add_array(root, "functions"), report, arena);
    add_sites(add_object(root, "sites"), report);
    if (loops)
        add_loops(add_array(root, "loops"), report, loops, arena);
    add_parameters(add_object(root, "parameters"), &report->target->machine, arena);
    return root;
}
