/* Sums the channel's counts into a report: for the run, each function and each site. */

#include "config.h"

#include "sim/report.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

const struct cause_name cause_names[CAUSE_COUNT] = {
    [CAUSE_BANDWIDTH] = {"vault_bandwidth", "vault bandwidth"},
    [CAUSE_BANK] = {"bank_conflicts", "bank conflicts"},
    [CAUSE_LATENCY] = {"latency", "latency"},
    [CAUSE_ISSUE] = {"issue", "issue"},
    [CAUSE_COHERENCE] = {"coherence", "coherence"},
    [CAUSE_HOST] = {"host", "the host"},
};

void add_cost(struct cost *sum, const struct cost *cost)
{
    sum->pim_instructions += cost->pim_instructions;
    sum->host_instructions += cost->host_instructions;
    sum->time_ps += cost->time_ps;
    for (size_t i = 0; i < CAUSE_COUNT; i++)
        sum->cause_ps[i] += cost->cause_ps[i];
}

struct cost site_cost(const struct channel_site *site)
{
    struct cost cost = {.pim_instructions = site->is_host ? 0 : site->executions,
                        .host_instructions = site->host_instructions};
    for (size_t i = 0; i < CAUSE_COUNT; i++)
        cost.time_ps += cost.cause_ps[i] = site->time_ps[i];
    return cost;
}

uint64_t site_instructions(const struct site_figures *site)
{
    return site->is_host && site->executions ? site->cost.host_instructions / site->executions : 1;
}

static struct function_figures *function_named(const char *name, struct map *functions,
                                               struct report *report)
{
    void **known = map_slot(functions, name, strlen(name));
    if (!*known) {
        struct function_figures *function = ARENA_NEW(functions->arena, struct function_figures, 1);
        function->name = name;
        VECTOR_PUSH(functions->arena, &report->functions, function);
        *known = function;
    }
    return *known;
}

static void add_calls(struct arena *arena, const struct channel_site *site, struct report *report)
{
    const char *name =
        arena_strndup(arena, site->callee, strnlen(site->callee, sizeof site->callee));
    VECTOR_EACH(callee, &report->callees) {
        if (callee->is_charged == site->is_charged && strcmp(callee->name, name) == 0) {
            callee->calls += site->calls_out;
            return;
        }
    }
    VECTOR_PUSH(arena, &report->callees,
                (struct callee_figures){name, site->calls_out, site->is_charged});
}

static void add_site(struct run *run, size_t number, struct map *functions, struct report *report)
{
    const struct channel_site site = run->channel->sites[number];
    const struct cost cost = site_cost(&site);
    if (site.executions == 0 && cost.time_ps == 0)
        return;
    add_cost(&report->total, &cost);
    add_cost(&function_named(site_function(run, number), functions, report)->cost, &cost);
    for (size_t i = 0; i < site.vpu_count && site.first_vpu + i < report->vault_count; i++)
        report->vaults[site.first_vpu + i].operations += site.executions;

    if (site.calls_out)
        add_calls(run->arena, &site, report);

    const char *fingerprint = site_fingerprint(run, number);
    if (fingerprint)
        VECTOR_PUSH(run->arena, &report->sites,
                    (struct site_figures){fingerprint, site.address, site.executions, site.is_host,
                                          cost, number});
}

static int costliest_first(const void *left, const void *right)
{
    const struct function_figures *a = *(struct function_figures *const *)left;
    const struct function_figures *b = *(struct function_figures *const *)right;
    if (a->cost.time_ps != b->cost.time_ps)
        return COMPARE(b->cost.time_ps, a->cost.time_ps);
    if (a->cost.pim_instructions != b->cost.pim_instructions)
        return COMPARE(b->cost.pim_instructions, a->cost.pim_instructions);
    return strcmp(a->name, b->name);
}

static int commonest_first(const void *left, const void *right)
{
    const struct callee_figures *a = left, *b = right;
    if (a->calls != b->calls)
        return COMPARE(b->calls, a->calls);
    const int order = strcmp(a->name, b->name);
    return order ? order : COMPARE(a->is_charged, b->is_charged);
}

static int by_place(const void *left, const void *right)
{
    const struct site_figures *a = left, *b = right;
    const int order = strcmp(a->fingerprint, b->fingerprint);
    if (order)
        return order;
    return a->address != b->address ? COMPARE(a->address, b->address)
                                    : COMPARE(b->is_host, a->is_host);
}

/* Several processes may each have an entry for one site. */
static void merge_sites(struct report *report)
{
    struct site_figures *sites = report->sites.items;
    if (!sites)
        return;
    qsort(sites, report->sites.count, sizeof *sites, by_place);
    size_t last = 0;
    for (size_t i = 1; i < report->sites.count; i++) {
        if (by_place(&sites[last], &sites[i]) == 0) {
            sites[last].executions += sites[i].executions;
            add_cost(&sites[last].cost, &sites[i].cost);
        } else {
            sites[++last] = sites[i];
        }
    }
    report->sites.count = last + 1;
}

struct report make_report(struct run *run)
{
    const struct channel *channel = run->channel;
    struct report report = {.target = &run->target,
                            .region = run->region,
                            .region_calls = channel->region_calls,
                            .exit_status = run->exit_status,
                            .signal = run->signal,
                            .is_timed = !run->is_functional,
                            .threads = channel->timed_threads,
                            .processes = channel->processes,
                            .bytes_read = channel->bytes_read,
                            .bytes_written = channel->bytes_written,
                            .remote_bytes = channel->remote_bytes,
                            .host = channel->host,
                            .launched = sum_launches(run),
                            .vault_count = run->target.machine.vaults};
    report.vaults = ARENA_NEW(run->arena, struct vault_figures, report.vault_count);
    for (size_t i = 0; i < report.vault_count; i++) {
        struct vault_figures *vault = &report.vaults[i];
        vault->operations = -channel->sat_out[i]; /* add_site counts these too */
        vault->bytes = channel->vault_bytes[i] + channel->activity.host_bytes[i];
        vault->bus_bytes = channel->activity.dram_bytes[i];
    }
    for (size_t i = 0; i < run->target.machine.unit_count; i++)
        report.computed_bytes += channel->activity.unit_bytes[i];

    struct map functions = {.arena = run->arena};
    for (size_t i = 0, count = site_count(run); i < count; i++)
        add_site(run, i, &functions, &report);
    if (report.functions.count)
        qsort(report.functions.items, report.functions.count, sizeof *report.functions.items,
              costliest_first);
    if (report.callees.count)
        qsort(report.callees.items, report.callees.count, sizeof *report.callees.items,
              commonest_first);
    merge_sites(&report);
    report.energy = estimate_energy(&run->target.machine, &channel->activity, &report.host,
                                    report.total.time_ps);
    add_device_energy(&report.energy, (double)channel->device_fj);
    add_lane_energy(&report.energy, &run->target.machine, &report.launched.total.sum);
    return report;
}

enum stall_cause chief_cause(const struct cost *cost)
{
    enum stall_cause chief = 0;
    for (enum stall_cause cause = 1; cause < CAUSE_COUNT; cause++)
        if (cost->cause_ps[cause] > cost->cause_ps[chief])
            chief = cause;
    return cost->cause_ps[chief] ? chief : CAUSE_COUNT;
}

double report_bandwidth(const struct report *report)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < report->vault_count; i++)
        bytes += report->vaults[i].bus_bytes;
    return report->total.time_ps ? (double)bytes / nanoseconds(report->total.time_ps) : 0;
}

double peak_bandwidth(const struct pim_machine *machine)
{
    return machine->vaults * vault_bandwidth(machine);
}

double report_balance(const struct report *report)
{
    uint64_t sum = 0, most = 0;
    for (size_t i = 0; i < report->vault_count; i++) {
        sum += report->vaults[i].bytes;
        most = MAX(most, report->vaults[i].bytes);
    }
    return most ? (double)sum / (double)report->vault_count / (double)most : 0;
}
