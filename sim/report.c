/* Sums the channel's counts into a report, and prints its short table. */

#include "config.h"

#include "sim/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FUNCTIONS_SHOWN = 5 };

static int busiest_first(const void *left, const void *right)
{
    const struct function_figures *a = *(struct function_figures *const *)left;
    const struct function_figures *b = *(struct function_figures *const *)right;
    if (a->instructions != b->instructions)
        return a->instructions > b->instructions ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void add_site(struct run *run, size_t number, struct map *functions, struct report *report)
{
    const struct channel_site site = run->channel->sites[number];
    if (site.executions == 0)
        return;
    report->instructions += site.executions;
    for (size_t i = 0; i < site.vpu_count && site.first_vpu + i < report->vault_count; i++)
        report->vaults[site.first_vpu + i].operations += site.executions;

    const char *name = site_function(run, number);
    void **known = map_slot(functions, name, strlen(name));
    if (!*known) {
        *known = ARENA_NEW(run->arena, struct function_figures, 1);
        VECTOR_PUSH(run->arena, &report->functions, *known);
    }
    struct function_figures *function = *known;
    function->name = name;
    function->instructions += site.executions;
}

struct report make_report(struct run *run)
{
    const struct channel *channel = run->channel;
    struct report report = {.machine = run->target.machine.name,
                            .region = run->region,
                            .exit_status = run->exit_status,
                            .signal = run->signal,
                            .region_calls = channel->region_calls,
                            .bytes_read = channel->bytes_read,
                            .bytes_written = channel->bytes_written,
                            .remote_bytes = channel->remote_bytes,
                            .vault_count = run->target.machine.vaults};
    report.vaults = ARENA_NEW(run->arena, struct vault_figures, report.vault_count);
    for (size_t i = 0; i < report.vault_count; i++)
        report.vaults[i].bytes = channel->vault_bytes[i];

    struct map functions = {.arena = run->arena};
    for (size_t i = 0, count = site_count(run); i < count; i++)
        add_site(run, i, &functions, &report);
    if (report.functions.count)
        qsort(report.functions.items, report.functions.count, sizeof *report.functions.items,
              busiest_first);
    return report;
}

static void print_row(FILE *stream, const char *label, uint64_t figure, const char *remark)
{
    fprintf(stream, "  %-18s %14" PRIu64 "%s\n", label, figure, remark);
}

static void print_use_of_vaults(const struct report *report, FILE *stream)
{
    uint64_t vaults = 0, vpus = 0;
    for (size_t i = 0; i < report->vault_count; i++) {
        vaults += report->vaults[i].bytes > 0;
        vpus += report->vaults[i].operations > 0;
    }
    char total[32];
    snprintf(total, sizeof total, " of %zu", report->vault_count);
    print_row(stream, "vaults accessed", vaults, total);
    print_row(stream, "VPUs used", vpus, total);
}

void print_report(const struct report *report, FILE *stream)
{
    fprintf(stream, "pim-sim: on %s, ", report->machine);
    if (report->signal)
        fprintf(stream, "the program was ended by signal %d (%s)\n", report->signal,
                strsignal(report->signal));
    else
        fprintf(stream, "the program exited with status %d\n", report->exit_status);
    if (report->region)
        fprintf(stream, "  within %" PRIu64 " call%s of %s:\n", report->region_calls,
                report->region_calls == 1 ? "" : "s", report->region);

    print_row(stream, "PIM instructions", report->instructions, "");
    for (size_t i = 0; i < report->functions.count && i < FUNCTIONS_SHOWN; i++)
        fprintf(stream, "    in %-13s %14" PRIu64 "\n", report->functions.items[i]->name,
                report->functions.items[i]->instructions);
    if (report->functions.count > FUNCTIONS_SHOWN)
        fprintf(stream, "    and in %zu more\n", report->functions.count - FUNCTIONS_SHOWN);
    print_row(stream, "bytes read", report->bytes_read, "");
    print_row(stream, "bytes written", report->bytes_written, "");
    print_row(stream, "remote bytes", report->remote_bytes, "");
    print_use_of_vaults(report, stream);
    fputs("  Neither time nor the host is modelled.\n", stream);
}
