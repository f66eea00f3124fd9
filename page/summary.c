/* The top of a page: the facts that a reader takes away, and what they leave out. */

#include "config.h"

#include "page/frame.h"
#include "page/markup.h"
#include "page/sections.h"
#include "page/values.h"

#include <string.h>

static void put_tile(struct text *page, const char *name, const char *figure, const char *remark)
{
    markup(page, "<div><dt>%s</dt><dd><b>%s</b> %s</dd></div>\n", name, figure, remark);
}

static void put_subject(struct text *page, const json_t *report)
{
    const json_t *region = json_object_get(report, "region");
    const json_t *replay = json_object_get(report, "replay");
    const double calls = number_at(region, "calls");
    if (region)
        markup(page, "<p>%s call%s of <code>%s</code>", count_text(page->arena, calls),
               calls == 1 ? "" : "s", string_at(region, "name"));
    else if (*string_at(replay, "isa"))
        markup(page, "<p>A trace of instructions, replayed by %s alone", string_at(replay, "isa"));
    else if (replay)
        markup(page, "<p>A trace of %s-byte requests, replayed by the vaults alone",
               count_text(page->arena, number_at(replay, "request_bytes")));
    else
        text_puts(page, "<p>The whole program");
    markup(page, ", on the machine %s.</p>\n", string_at(report, "machine"));
}

static void warn_of_end(struct text *page, const json_t *report, const char *who)
{
    const int signal = (int)number_at(report, "signal");
    const double status = number_at(report, "exit_status");
    if (signal)
        frame_warning(page, "%s was ended by signal %d (%s). The figures go that far.", who, signal,
                      strsignal(signal));
    else if (status != 0)
        frame_warning(page, "%s exited with status %.0f.", who, status);
}

static void warn_of_gaps(struct text *page, const json_t *report)
{
    const bool has_host =
        json_is_true(json_object_get(json_object_get(report, "host"), "modelled"));
    if (json_object_get(report, "region") && number_in(report, "region", "calls") == 0)
        frame_warning(page, "No call of the region was seen.");
    else if (number_in(report, "pim", "instructions") == 0)
        frame_warning(page, "No PIM instruction ran.");
    if (!json_object_get(report, "time_ns"))
        frame_warning(page, "With --functional, neither time nor energy is modelled.");
    else if (!has_host)
        frame_warning(page, "The host was not modelled: time and energy are those of the PIM "
                            "instructions alone. To model it, build with pim-as --profile or "
                            "pim-cc --pim-profile.");
    const char *failure = string_at(json_object_get(report, "launched"), "failure");
    if (*failure)
        frame_warning(page, "A job was stopped: %s.", failure);
    if (number_at(report, "threads") > 1)
        frame_warning(page, "%.0f threads ran. Their times were added, as if on one core.",
                      number_at(report, "threads"));
}

static void put_time(struct text *page, const json_t *report)
{
    const char *limit = key_words(page->arena, string_at(report, "limited_by"));
    put_tile(page, "time", time_text(page->arena, number_at(report, "time_ns")),
             *limit ? arena_printf(page->arena, "limited by %s", limit) : "");
}

static void put_bandwidth(struct text *page, const json_t *report)
{
    struct arena *arena = page->arena;
    const double bandwidth = number_at(report, "bandwidth_gb_per_s");
    const double peak = number_at(report, "peak_gb_per_s");
    if (bandwidth > 0)
        put_tile(
            page, "bandwidth", arena_printf(arena, "%s GB/s", ratio_text(arena, bandwidth)),
            arena_printf(arena, "%s of %.5g GB/s", percent_text(arena, bandwidth, peak), peak));
}

static void put_work(struct text *page, const json_t *report)
{
    struct arena *arena = page->arena;
    const json_t *replay = json_object_get(report, "replay");
    const double reads = number_at(replay, "reads"), writes = number_at(replay, "writes");
    const double host = number_in(report, "host", "instructions");
    if (reads + writes > 0)
        put_tile(page, "requests", count_text(arena, reads + writes),
                 arena_printf(arena, "%s reads", percent_text(arena, reads, reads + writes)));
    else
        put_tile(
            page, "PIM instructions", count_text(arena, number_in(report, "pim", "instructions")),
            host > 0 ? arena_printf(arena, "and %s of the host's", count_text(arena, host)) : "");
    if (reads > 0)
        put_tile(page, "mean read latency",
                 time_text(arena, number_at(replay, "mean_read_latency_ns")), "");
}

void summarize_run(struct text *page, const json_t *report)
{
    put_subject(page, report);
    warn_of_end(page, report, "The program");
    if (!json_object_get(report, "replay"))
        warn_of_gaps(page, report);
    text_puts(page, "<dl>\n");
    if (json_object_get(report, "time_ns")) {
        put_time(page, report);
        put_bandwidth(page, report);
        put_tile(page, "energy", energy_text(page->arena, number_at(report, "energy_nj")),
                 "an estimate");
    }
    if (number_at(report, "vault_balance") > 0)
        put_tile(page, "vault balance",
                 percent_text(page->arena, number_at(report, "vault_balance"), 1),
                 "mean over busiest");
    put_work(page, report);
    text_puts(page, "</dl>\n");
}

static bool has_host_baseline(const json_t *comparison)
{
    return number_in(json_object_get(comparison, "baseline"), "pim", "instructions") == 0;
}

const char *baseline_name(const json_t *comparison)
{
    return has_host_baseline(comparison) ? "host only" : "as written";
}

void summarize_comparison(struct text *page, const json_t *comparison)
{
    struct arena *arena = page->arena;
    const json_t *baseline = json_object_get(comparison, "baseline");
    const json_t *offloaded = json_object_get(comparison, "offloaded");
    const bool is_identical = json_is_true(json_object_get(comparison, "identical"));
    put_subject(page, offloaded);
    if (!is_identical)
        frame_warning(page, "The results of the two versions are NOT identical.");
    if (!has_host_baseline(comparison))
        frame_warning(page, "There is no host-only baseline: PIM code that the program brought "
                            "with it ran in both versions.");
    warn_of_end(page, baseline, "The baseline");
    warn_of_end(page, offloaded, "The PIM version");
    warn_of_gaps(page, offloaded);

    text_puts(page, "<dl>\n");
    put_tile(page, "speed-up",
             arena_printf(arena, "%s×", ratio_text(arena, number_at(comparison, "speedup"))),
             is_identical ? "with identical results" : "with different results");
    put_tile(page, "energy gain",
             arena_printf(arena, "%s×", ratio_text(arena, number_at(comparison, "energy_gain"))),
             "an estimate");
    put_time(page, offloaded);
    put_bandwidth(page, offloaded);
    put_work(page, offloaded);
    text_puts(page, "</dl>\n");
}
