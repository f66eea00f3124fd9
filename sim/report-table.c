/* The report as a short table. A row is a label, a figure, its unit and a remark. What
   the figures leave out is said under them, in sentences. */

#include "config.h"

#include "sim/report.h"
#include "support/quantity.h"

#include <inttypes.h>
#include <string.h>

enum { FUNCTIONS_SHOWN = 5, CALLEES_SHOWN = 2, LABEL_COLUMNS = 22, LONGEST_NAME = 40 };

/* A share below this would print as 0%. */
#define LEAST_PERCENT 0.5

struct share {
    const char *name;
    double amount;
};

static double percent(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

/* "latency 80%, issue 20%", the largest first. Uses up the amounts. */
static const char *list_shares(struct arena *arena, struct share *shares, size_t count,
                               double whole)
{
    struct text text = {.arena = arena};
    for (;;) {
        struct share *largest = shares;
        for (size_t i = 1; i < count; i++)
            if (shares[i].amount > largest->amount)
                largest = &shares[i];
        if (percent(largest->amount, whole) <= LEAST_PERCENT)
            return text_string(&text);
        text_printf(&text, "%s%s %.0f%%", text.length ? ", " : "", largest->name,
                    percent(largest->amount, whole));
        largest->amount = 0;
    }
}

static void put_row(struct text *table, const char *label, const char *figure, const char *unit,
                    const char *remark)
{
    text_printf(table, "  %-*s %11s", LABEL_COLUMNS, label, figure);
    if (*remark)
        text_printf(table, " %-5s %s", unit, remark);
    else if (*unit)
        text_printf(table, " %s", unit);
    text_puts(table, "\n");
}

static void put_count(struct text *table, const char *label, uint64_t count, const char *remark)
{
    put_row(table, label, arena_printf(table->arena, "%" PRIu64, count), "", remark);
}

static void put_title(struct text *table, const struct report *report)
{
    const string_list *settings = &report->target->settings;
    text_printf(table, "pim-sim: on %s", report->target->machine.name);
    VECTOR_EACH(setting, settings)
        text_printf(table, " %s%s", setting == settings->items ? "with " : "", *setting);
    if (report->replay)
        text_puts(table, ", the vaults alone replayed the trace\n");
    else if (report->replayed_isa)
        text_printf(table, ", %s alone replayed the trace\n", report->replayed_isa);
    else if (report->signal)
        text_printf(table, ", the program was ended by signal %d (%s)\n", report->signal,
                    strsignal(report->signal));
    else
        text_printf(table, ", the program exited with status %d\n", report->exit_status);
    if (report->region)
        text_printf(table, "  within %" PRIu64 " call%s of %s:\n", report->region_calls,
                    plural(report->region_calls), report->region);
}

static void put_time(struct text *table, const struct report *report)
{
    struct share shares[CAUSE_COUNT];
    for (size_t i = 0; i < CAUSE_COUNT; i++)
        shares[i] = (struct share){cause_names[i].words, (double)report->total.cause_ps[i]};
    const char *causes =
        list_shares(table->arena, shares, CAUSE_COUNT, (double)report->total.time_ps);
    const struct quantity time = time_quantity(nanoseconds(report->total.time_ps));
    put_row(table, "time", time.number, time.unit,
            *causes ? arena_printf(table->arena, "limited by %s", causes) : "");
}

static void put_bandwidth(struct text *table, const struct report *report)
{
    const double bandwidth = report_bandwidth(report);
    const double peak = peak_bandwidth(&report->target->machine);
    put_row(table, "bandwidth",
            arena_printf(table->arena, "%.*f", bandwidth < 100 ? 2 : 1, bandwidth), "GB/s",
            arena_printf(table->arena, "%.0f%% of the vaults' peak, %.5g GB/s",
                         percent(bandwidth, peak), peak));
}

static void put_energy(struct text *table, const struct report *report)
{
    struct share shares[ENERGY_PARTS];
    for (size_t i = 0; i < ENERGY_PARTS; i++)
        shares[i] = (struct share){energy_names[i].words, report->energy.part_nj[i]};
    const struct quantity energy = energy_quantity(report->energy.total_nj);
    put_row(table, "energy (estimate)", energy.number, energy.unit,
            list_shares(table->arena, shares, ENERGY_PARTS, report->energy.total_nj));
}

static void put_balance(struct text *table, const struct report *report)
{
    size_t vaults = 0, vpus = 0;
    for (size_t i = 0; i < report->vault_count; i++) {
        vaults += report->vaults[i].bytes > 0;
        vpus += report->vaults[i].operations > 0;
    }
    struct text remark = {.arena = table->arena};
    text_printf(&remark, "%zu of %zu vaults had traffic", vaults, report->vault_count);
    if (!report->replay && (vpus || !report->launched.kernels.count))
        text_printf(&remark, "; %zu VPU%s had work", vpus, plural(vpus));
    put_row(table, "vault balance",
            arena_printf(table->arena, "%.0f", 100 * report_balance(report)), "%",
            text_string(&remark));
}

static void put_replay(struct text *table, const struct replay_figures *replay)
{
    put_count(table, "requests", replay->reads + replay->writes,
              arena_printf(table->arena,
                           "%" PRIu64 " read%s and %" PRIu64 " write%s, of %" PRIu64 " bytes each",
                           replay->reads, plural(replay->reads), replay->writes,
                           plural(replay->writes), replay->request_bytes));
    if (replay->reads) {
        const struct quantity latency =
            time_quantity(nanoseconds(replay->read_latency_ps / replay->reads));
        put_row(table, "mean read latency", latency.number, latency.unit, "");
    }
}

static const char *traffic(struct arena *arena, uint64_t read, uint64_t written)
{
    return arena_printf(arena, "%" PRIu64 " read, %" PRIu64 " written", read, written);
}

/* "12 were charged (memcpy, exp)", if there were such calls. */
static void describe_calls(struct text *text, const struct report *report, bool are_charged)
{
    const uint64_t calls = are_charged ? report->host.charged_calls : report->host.uncharged_calls;
    if (calls == 0)
        return;
    text_printf(text, "%s%" PRIu64 " %s", text->length ? "; " : "", calls,
                are_charged ? "charged" : "took no time");
    size_t named = 0;
    VECTOR_EACH(callee, &report->callees) {
        if (callee->is_charged != are_charged || named > CALLEES_SHOWN)
            continue;
        const char *name = *callee->name ? callee->name : "through a pointer";
        text_printf(text, "%s%s", named ? ", " : " (", named < CALLEES_SHOWN ? name : "...");
        named++;
    }
    text_puts(text, named ? ")" : "");
}

static void put_calls(struct text *table, const struct report *report)
{
    struct text remark = {.arena = table->arena};
    if (report->is_timed) {
        describe_calls(&remark, report, true);
        describe_calls(&remark, report, false);
    }
    put_count(table, "calls left probed code",
              report->host.charged_calls + report->host.uncharged_calls, text_string(&remark));
}

static void put_lane_time(struct text *table, const struct lane_figures *sum)
{
    struct share shares[LANE_STATES];
    for (size_t i = 0; i < LANE_STATES; i++)
        shares[i] = (struct share){lane_state_names[i].words, (double)sum->state_ps[i]};
    const struct quantity time = time_quantity(nanoseconds(lane_time(sum)));
    const struct quantity latency = time_quantity(nanoseconds(mean_load_latency(sum)));
    put_row(table, "lane time, summed", time.number, time.unit,
            list_shares(table->arena, shares, LANE_STATES, (double)lane_time(sum)));
    if (sum->loads)
        put_row(table, "mean load latency", latency.number, latency.unit, "");
}

static void put_lanes(struct text *table, const struct report *report)
{
    const struct launched *launched = &report->launched;
    const struct lane_figures *sum = &launched->total.sum;
    put_count(table, "launches", launched->total.launches,
              arena_printf(table->arena, "%zu of %" PRIu32 " lanes had work", launched->lanes.count,
                           report->target->machine.lane.count));
    put_count(table, "element operations", sum->operations,
              arena_printf(table->arena, "in %" PRIu64 " bundle%s; %" PRIu64 " flop%s", sum->words,
                           plural(sum->words), sum->flops, plural(sum->flops)));
    if (report->is_timed)
        put_lane_time(table, sum);
}

static void put_work(struct text *table, const struct report *report)
{
    struct arena *arena = table->arena;
    const struct channel_host *host = &report->host;
    put_count(table, "PIM instructions", report->total.pim_instructions, "");
    if (report->total.pim_instructions)
        put_count(table, "PIM bytes", report->bytes_read + report->bytes_written,
                  arena_printf(arena, "%s; %" PRIu64 " remote",
                               traffic(arena, report->bytes_read, report->bytes_written),
                               report->remote_bytes));
    if (report->launched.kernels.count)
        put_lanes(table, report);
    if (!host->is_modelled)
        return;
    put_count(table, "host instructions", host->instructions, "");
    if (report->is_timed)
        put_count(table, "host bytes", host->bytes_read + host->bytes_written,
                  traffic(arena, host->bytes_read, host->bytes_written));
    put_calls(table, report);
}

static void put_function(struct text *table, const struct report *report, int width,
                         const struct function_figures *function)
{
    const struct cost *cost = &function->cost;
    text_printf(table, "  %-*s", width, function->name);
    if (report->is_timed) {
        const struct quantity time = time_quantity(nanoseconds(cost->time_ps));
        text_printf(table, " %8s %-2s %4.0f%%", time.number, time.unit,
                    percent((double)cost->time_ps, (double)report->total.time_ps));
    }
    text_printf(table, " %12" PRIu64, cost->pim_instructions);
    if (report->host.is_modelled)
        text_printf(table, " %12" PRIu64, cost->host_instructions);
    if (chief_cause(cost) != CAUSE_COUNT)
        text_printf(table, "  %s", cause_names[chief_cause(cost)].words);
    text_puts(table, "\n");
}

static int widen(int width, const char *name)
{
    const int length = (int)strnlen(name, LONGEST_NAME);
    return length > width ? length : width;
}

static void put_rest(struct text *table, size_t count)
{
    if (count)
        text_printf(table, "  and %zu more, which --json lists\n", count);
}

static void put_functions(struct text *table, const struct report *report)
{
    const size_t count = report->functions.count;
    const size_t shown = count < FUNCTIONS_SHOWN ? count : FUNCTIONS_SHOWN;
    if (count == 0)
        return;
    int width = LABEL_COLUMNS;
    for (size_t i = 0; i < shown; i++)
        width = widen(width, report->functions.items[i]->name);
    text_printf(table, "\n  %-*s%s   PIM instr.%s%s\n", width, "function",
                report->is_timed ? "        time share" : "",
                report->host.is_modelled ? "  host instr." : "",
                report->is_timed ? "  limited by" : "");
    for (size_t i = 0; i < shown; i++)
        put_function(table, report, width, report->functions.items[i]);
    put_rest(table, count - shown);
}

static void put_kernel(struct text *table, const struct report *report, int width,
                       const struct launched_figures *kernel)
{
    const struct lane_figures *sum = &kernel->sum;
    text_printf(table, "  %-*s", width, kernel->name);
    if (report->is_timed) {
        const struct quantity time = time_quantity(nanoseconds(kernel->time_ps));
        text_printf(table, " %8s %-2s", time.number, time.unit);
    }
    text_printf(table, " %9" PRIu64 " %12" PRIu64, kernel->launches, sum->flops);
    if (report->is_timed)
        text_printf(table, " %7.0f%%", 100 * share_of_peak(kernel, &report->target->machine));
    text_printf(table, " %6.0f%%\n",
                percent((double)sum->remote_bytes, (double)(sum->local_bytes + sum->remote_bytes)));
}

static void put_kernels(struct text *table, const struct report *report)
{
    const size_t count = report->launched.kernels.count;
    const size_t shown = count < FUNCTIONS_SHOWN ? count : FUNCTIONS_SHOWN;
    if (count == 0)
        return;
    int width = LABEL_COLUMNS;
    for (size_t i = 0; i < shown; i++)
        width = widen(width, report->launched.kernels.items[i].name);
    text_printf(table, "\n  %-*s%s  launches        flops%s  remote\n", width, "kernel",
                report->is_timed ? "  jobs' time" : "", report->is_timed ? "  of peak" : "");
    for (size_t i = 0; i < shown; i++)
        put_kernel(table, report, width, &report->launched.kernels.items[i]);
    put_rest(table, count - shown);
}

static void put_caveats(struct text *table, const struct report *report)
{
    struct text notes = {.arena = table->arena};
    if (report->launched.failure)
        text_printf(&notes, "  A job was stopped: %s.\n", report->launched.failure);
    if (!report->is_timed)
        text_puts(&notes, "  With --functional, neither time nor energy is modelled.\n");
    else if (!report->host.is_modelled)
        text_puts(&notes, "  The host was not modelled: time and energy are those of the PIM "
                          "instructions alone.\n"
                          "  To model it, build with pim-cc --pim-profile or pim-as --profile.\n");
    if (report->is_timed && report->threads > 1)
        text_printf(&notes,
                    "  %" PRIu32 " threads ran. Their times were added, as if they had taken turns "
                    "on one core.\n"
                    "  So there is no parallel speed-up, and the time may vary from run to run.\n",
                    report->threads);
    if (notes.length)
        text_printf(table, "\n%s", text_string(&notes));
}

const char *report_table(const struct report *report, struct arena *arena)
{
    struct text table = {.arena = arena};
    put_title(&table, report);
    if (report->replayed_isa) {
        put_time(&table, report);
        put_energy(&table, report);
        put_count(&table, "PIM instructions", report->total.pim_instructions, "");
        return text_string(&table);
    }
    if (report->is_timed) {
        put_time(&table, report);
        put_bandwidth(&table, report);
        put_energy(&table, report);
    }
    put_balance(&table, report);
    if (report->replay) {
        put_replay(&table, report->replay);
    } else {
        put_work(&table, report);
        put_functions(&table, report);
        put_kernels(&table, report);
        put_caveats(&table, report);
    }
    return text_string(&table);
}
