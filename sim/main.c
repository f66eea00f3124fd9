/* pim-sim: runs a fat ELF and reports its time and energy.

   The simulator itself is libpimsim, inside the program. This tool gives it a machine
   and a place to count (channel.h), waits, and puts names to the figures. */

#include "config.h"

#include "page/page.h"
#include "sim/json.h"
#include "sim/options.h"
#include "sim/output.h"
#include "sim/relay.h"
#include "sim/replay.h"
#include "sim/timeline.h"
#include "support/file.h"

#include <string.h>
#include <unistd.h>

struct job {
    struct cli cli;
    struct options options;
    struct run run;
    struct output trace, memory_trace;
};

/* Two names may be one file that does not exist yet, so each is created for the test. */
static bool check_output(const char *const *paths, size_t number, struct diagnostics *diag)
{
    const char *path = paths[number];
    const bool is_standard = strcmp(path, "-") == 0;
    if (!is_standard && access(path, F_OK) == 0 && !file_same(path, path))
        return true; /* a device or a pipe */
    if (!file_write(path, "", 0, diag))
        return false;
    bool is_repeated = false;
    for (size_t i = 0; i < number; i++)
        is_repeated |=
            paths[i] && (is_standard ? strcmp(paths[i], "-") == 0 : file_same(paths[i], path));
    file_discard(path);
    return !is_repeated || diag_error(diag, "two outputs cannot both go to '%s'", path);
}

/* A mistake in an output's name should show now, and not after a long run. */
static bool check_outputs(struct job *job, const char *input, const char *kind)
{
    const struct options *options = &job->options;
    const char *const paths[] = {options->report, options->json,     options->html,
                                 options->trace,  options->timeline, options->memory_trace};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i] && file_same(paths[i], input))
            return diag_error(job->run.diag, "the output '%s' is the %s itself", paths[i], kind);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i] && !check_output(paths, i, job->run.diag))
            return false;
    return true;
}

static bool open_outputs(struct job *job)
{
    const struct options *options = &job->options;
    struct run *run = &job->run;
    job->trace.path = options->trace;
    job->memory_trace.path = options->memory_trace;
    if (!output_open(&job->trace, run->diag) || !output_open(&job->memory_trace, run->diag))
        return false;
    if (options->traces)
        run->trace = options->trace ? job->trace.stream : stderr;
    if (options->memory_trace)
        run->requests =
            start_requests(run->arena, job->memory_trace.stream, options->format,
                           (uint32_t)options->request_bytes, run->target.machine.dram.tck_ps);
    if (options->timeline)
        run->timeline = timeline_start(run);
    if (!options->hides_progress && run->trace != stderr)
        progress_start(&run->progress);
    return true;
}

/* A fault is the program's, so it is no failure of pim-sim. False after a refusal. */
static bool explain_failure(struct run *run)
{
    const struct channel_failure *failure = &run->channel->failure;
    if (!failure->is_claimed)
        return true;
    const size_t errors = run->diag->errors;
    const int length = (int)strnlen(failure->message, sizeof failure->message);
    if (failure->has_site) {
        const struct site_place *place = site_place(run, failure->site);
        diag_error_at(run->diag, place->source, "%.*s\n    in %s: %s", length, failure->message,
                      place->function, place->instruction);
    } else {
        diag_error(run->diag, "%.*s", length, failure->message);
    }
    if (failure->is_fault)
        run->diag->errors = errors;
    return failure->is_fault;
}

static bool run_program(struct job *job, struct report *report)
{
    struct run *run = &job->run;
    struct region_plan region = {0};
    if (!check_program(run) || !check_outputs(job, run->program, "program") ||
        (run->region && !find_region(run, &region)) || !open_outputs(job) || !launch(run, &region))
        return false;
    /* The trace stays even after a refusal: it shows how the program got there. */
    output_close(&job->trace, run->diag);
    const finding_list *findings = run->checks ? explain_findings(run) : NULL;
    if (!explain_failure(run))
        return false;
    *report = make_report(run);
    report->findings = findings;
    if (findings && findings->count && !run->exit_status)
        run->exit_status = FINDINGS_STATUS;
    if (run->region && report->region_calls == 0)
        diag_report(run->diag, SEVERITY_WARNING, (struct place){0},
                    run->channel->processes
                        ? "'%s' was never called: " INLINING_ADVICE
                        : "'%s' was not watched: the program has no PIM code or probes",
                    run->region);
    return true;
}

static bool run_replay(struct job *job, struct report *report)
{
    const struct options *options = &job->options;
    const char *input = strcmp(options->replay, "-") == 0 ? "/dev/stdin" : options->replay;
    if (!check_outputs(job, input, "trace"))
        return false;
    if (replays_instructions(&job->run.target))
        return replay_instructions(&job->run, options->replay, report);
    return open_outputs(job) && replay(&job->run, options->replay, (uint32_t)options->request_bytes,
                                       (uint32_t)options->outstanding, report);
}

static void write_page(struct job *job, const struct report *report, const loop_list *loops)
{
    struct run *run = &job->run;
    struct text title = {.arena = run->arena};
    text_puts(&title, job->options.replay ? job->options.replay : "");
    VECTOR_EACH(word, &run->command)
        text_printf(&title, "%s%s", title.length ? " " : "", *word);
    VECTOR_EACH(setting, &run->target.settings)
        text_printf(&title, "%s%s", setting == run->target.settings.items ? ", with " : " ",
                    *setting);
    json_t *json = report_json(report, loops, run->arena);
    const char *page = page_of_run(run->arena, text_string(&title), json);
    json_decref(json);
    file_write(job->options.html, page, strlen(page), run->diag);
}

static void deliver(struct job *job, const struct report *report)
{
    struct run *run = &job->run;
    if (run->requests)
        finish_requests(run->requests, run->diag);
    output_close(&job->memory_trace, run->diag);
    cli_flush(&job->cli);
    const char *table = report_table(report, run->arena);
    if (job->options.report)
        file_write(job->options.report, table, strlen(table), run->diag);
    else
        fputs(table, stderr);
    if (run->timeline && !run->diag->errors)
        timeline_write(run->timeline, job->options.timeline);
    const bool annotates = job->options.annotates;
    const loop_list loops =
        annotates || job->options.html ? hot_loops(run, report) : (loop_list){0};
    if (job->options.json && !run->diag->errors)
        json_write(report_json(report, annotates ? &loops : NULL, run->arena), JSON_INDENT(2),
                   job->options.json, run->diag);
    if (job->options.html && !run->diag->errors)
        write_page(job, report, &loops);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    cli_start(&job.cli, &sim_tool, argc, argv);
    struct run *run = &job.run;
    *run = (struct run){
        .arena = &job.cli.arena, .diag = &job.cli.diag, .places.arena = &job.cli.arena};

    struct report report;
    if (read_options(&job.cli, &job.options, run) &&
        (job.options.replay ? run_replay(&job, &report) : run_program(&job, &report)))
        deliver(&job, &report);
    output_abandon(&job.trace);
    output_abandon(&job.memory_trace);
    close_images(run);
    admit_closed_pipe();
    const int own_status = cli_finish(&job.cli);
    return own_status ? own_status : run->exit_status;
}
