/* Comparing the runs' results, and setting their figures side by side. */

#include "config.h"

#include "driver/comparison.h"

#include "support/quantity.h"

#include <string.h>

enum { FORMAT_VERSION = 1, SHOWN_BYTES = 100, SHOWN_ERROR_BYTES = 1000 };

static const char *line_at(struct arena *arena, const struct file *file, size_t start)
{
    const size_t length = strcspn(file->bytes + start, "\n");
    if (start == file->length)
        return "(nothing more)";
    char *line =
        arena_strndup(arena, file->bytes + start, length < SHOWN_BYTES ? length : SHOWN_BYTES);
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ' && *at != '\t')
            *at = '?';
    return line;
}

static const char *stream_difference(struct arena *arena, const char *name, const struct file *a,
                                     const struct file *b)
{
    size_t at = 0, line = 1, start = 0;
    for (; at < a->length && at < b->length && a->bytes[at] == b->bytes[at]; at++)
        if (a->bytes[at] == '\n') {
            line++;
            start = at + 1;
        }
    if (at == a->length && at == b->length)
        return NULL;
    if (at - start > SHOWN_BYTES / 2)
        start = at - SHOWN_BYTES / 2;
    return arena_printf(arena, "%s differs in line %zu:\n  host: %s\n  PIM:  %s", name, line,
                        line_at(arena, a, start), line_at(arena, b, start));
}

const char *comparison_difference(struct arena *arena, const struct comparison *comparison)
{
    const struct run *a = &comparison->baseline, *b = &comparison->offloaded;
    if (a->status != b->status)
        return arena_printf(arena, "the exit status is %d on the host and %d with PIM", a->status,
                            b->status);
    const char *difference = stream_difference(arena, "standard output", &a->output, &b->output);
    return difference ? difference
                      : stream_difference(arena, "standard error", &a->errors, &b->errors);
}

double run_figure(const struct run *run, const char *part, const char *key)
{
    return json_number_value(
        json_object_get(part ? json_object_get(run->report, part) : run->report, key));
}

int run_signal(const struct run *run)
{
    return (int)run_figure(run, NULL, "signal");
}

/* Zero if there is nothing to divide by. */
static double gain(const struct comparison *comparison, const char *key)
{
    const double offloaded = run_figure(&comparison->offloaded, NULL, key);
    return offloaded > 0 ? run_figure(&comparison->baseline, NULL, key) / offloaded : 0;
}

static void warn_of_failure(const struct run *run, const char *who, struct diagnostics *diag)
{
    if (run_signal(run))
        diag_report(diag, SEVERITY_WARNING, (struct place){0}, "%s ended with status %d (%s)", who,
                    run->status, strsignal(run_signal(run)));
    else
        diag_report(diag, SEVERITY_WARNING, (struct place){0}, "%s ended with status %d", who,
                    run->status);
    const size_t length = run->errors.length;
    const char *last =
        run->errors.bytes + (length > SHOWN_ERROR_BYTES ? length - SHOWN_ERROR_BYTES : 0);
    if (*last)
        text_printf(&diag->text, "%s%s", last, has_suffix(last, "\n") ? "" : "\n");
}

void comparison_warn(const struct comparison *comparison, struct diagnostics *diag)
{
    const struct run *host = &comparison->baseline, *pim = &comparison->offloaded;
    if (host->status)
        warn_of_failure(host, host->status == pim->status ? "the program" : "the host program",
                        diag);
    if (pim->status && pim->status != host->status)
        warn_of_failure(pim, "the PIM program", diag);
    if (run_figure(host, "pim", "instructions") > 0)
        diag_report(diag, SEVERITY_WARNING, (struct place){0},
                    "there is no host-only baseline: PIM code that the program brought with it "
                    "ran in both versions");
}

static void print_quantity(struct text *text, struct quantity quantity)
{
    text_printf(text, " %11s %-2s", quantity.number, quantity.unit);
}

void comparison_print(const struct comparison *comparison, struct text *text)
{
    const struct run *runs[] = {&comparison->baseline, &comparison->offloaded};
    text_printf(text, "%s on %s\n%-20s %14s %14s",
                comparison->region ? comparison->region : "The whole program",
                json_string_value(json_object_get(runs[0]->report, "machine")), "",
                run_figure(runs[0], "pim", "instructions") > 0 ? "as written" : "host only",
                "with PIM");
    text_printf(text, "\n%-20s", "  time");
    for (size_t i = 0; i < 2; i++)
        print_quantity(text, time_quantity(run_figure(runs[i], NULL, "time_ns")));
    text_printf(text, "\n%-20s", "  energy (estimate)");
    for (size_t i = 0; i < 2; i++)
        print_quantity(text, energy_quantity(run_figure(runs[i], NULL, "energy_nj")));
    text_printf(text, "\n%-20s %14.0f %14.0f\n%-20s %14.0f %14.0f\n", "  host instructions",
                run_figure(runs[0], "host", "instructions"),
                run_figure(runs[1], "host", "instructions"), "  PIM instructions",
                run_figure(runs[0], "pim", "instructions"),
                run_figure(runs[1], "pim", "instructions"));

    const char *difference = comparison_difference(text->arena, comparison);
    if (difference)
        text_printf(text, "The results are NOT identical: %s\n", difference);
    else
        text_printf(text, "Output and exit status (%d) are identical.\n", runs[0]->status);
    if (run_figure(runs[1], "pim", "instructions") == 0 && !run_signal(runs[1]))
        text_puts(text, "Nothing ran on the PIM; --remarks says why.\n");
    text_printf(text, "Speed-up: %.2f; energy gain: %.2f\n", gain(comparison, "time_ns"),
                gain(comparison, "energy_nj"));
}

json_t *comparison_json(struct arena *arena, const struct comparison *comparison)
{
    return json_pack("{s:i, s:b, s:f, s:f, s:O, s:O}", "format", FORMAT_VERSION, "identical",
                     !comparison_difference(arena, comparison), "speedup",
                     gain(comparison, "time_ns"), "energy_gain", gain(comparison, "energy_nj"),
                     "baseline", comparison->baseline.report, "offloaded",
                     comparison->offloaded.report);
}
