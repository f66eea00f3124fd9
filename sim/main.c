/* pim-sim: runs a fat ELF and reports what its PIM instructions did.

   The simulator itself is libpimsim, inside the program. This tool gives it a machine
   and a place to count (channel.h), waits, and puts names to the figures. */

#include "config.h"

#include "sim/report.h"
#include "support/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { OPTION_JSON, OPTION_REGION, OPTION_FUNCTIONAL, OPTION_TRACE };

static const struct cli_option options[] = {
    {OPTION_JSON, "--json", "FILE", "also write the report to FILE, as JSON"},
    {OPTION_REGION, "--region", "FUNCTION", "limit every figure to the calls of FUNCTION"},
    {OPTION_FUNCTIONAL, "--functional", NULL, "only count instructions and bytes"},
    {OPTION_TRACE, "--trace", "[FILE]", "print each PIM instruction with its addresses"},
    TARGET_OPTIONS,
    {0},
};

static const struct cli_tool tool = {
    .name = "pim-sim",
    .usage = "[OPTION]... PROGRAM [ARG]...",
    .purpose = "Run PROGRAM, and report on its PIM instructions on standard error.",
    .options = options,
    .epilogue = "The exit status is PROGRAM's, or 125 if pim-sim itself fails.",
    .stops_at_operand = true,
    .failure_status = SIM_FAILURE_STATUS,
};

struct job {
    struct cli cli;
    struct run run;
    const char *json_path, *trace_path;
};

static bool read_options(struct job *job)
{
    struct cli *cli = &job->cli;
    struct run *run = &job->run;
    for (int id; (id = cli_next(cli)) != CLI_END;) {
        if (id == CLI_OPERAND) {
            VECTOR_PUSH(run->arena, &run->command, cli->value);
        } else if (id == OPTION_JSON) {
            job->json_path = cli->value;
        } else if (id == OPTION_REGION) {
            run->region = cli->value;
        } else if (id == OPTION_TRACE) {
            run->trace = stderr;
            job->trace_path = cli->value;
        } else if (id != OPTION_FUNCTIONAL) {
            target_option(&run->target, cli, id);
        }
    }
    if (cli->diag.errors || !target_resolve(&run->target, run->arena, run->diag))
        return false;
    if (run->target.machine.vaults > CHANNEL_MAX_VAULTS)
        return diag_error(run->diag, "the simulator has at most %d vaults", CHANNEL_MAX_VAULTS);
    return run->command.count || diag_error(run->diag, "no program to run");
}

/* A mistake in an output's name should show now, and not after a long run. */
static bool check_output(struct run *run, const char *path)
{
    if (!path)
        return true;
    if (file_same(path, run->program))
        return diag_error(run->diag, "the output '%s' is the program itself", path);
    if (access(path, F_OK) == 0 && !file_same(path, path))
        return true;
    if (!file_write(path, "", 0, run->diag))
        return false;
    file_discard(path);
    return true;
}

static bool open_trace(struct job *job)
{
    const char *path = job->trace_path;
    if (path)
        job->run.trace = strcmp(path, "-") == 0 ? stdout : fopen(path, "we");
    return !path || job->run.trace ||
           diag_error(job->run.diag, "cannot write '%s': %s", path, strerror(errno));
}

static void close_trace(struct job *job)
{
    FILE *trace = job->run.trace;
    if (!trace || trace == stdout || trace == stderr)
        return;
    const bool failed_earlier = ferror(trace);
    if (fclose(trace) != 0 || failed_earlier) {
        diag_error(job->run.diag, "cannot write all of '%s'", job->trace_path);
        file_discard(job->trace_path);
    }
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

static void report_run(struct job *job)
{
    struct run *run = &job->run;
    if (!explain_failure(run))
        return;
    const struct report report = make_report(run);
    if (run->region && report.region_calls == 0)
        diag_report(run->diag, SEVERITY_WARNING, (struct place){0},
                    run->channel->processes ? "'%s' was never called; was it inlined?"
                                            : "'%s' was not watched: the program has no PIM code",
                    run->region);
    cli_flush(&job->cli);
    print_report(&report, stderr);
    if (job->json_path && !run->diag->errors)
        write_json_report(&report, job->json_path, run->diag);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    cli_start(&job.cli, &tool, argc, argv);
    struct run *run = &job.run;
    *run = (struct run){
        .arena = &job.cli.arena, .diag = &job.cli.diag, .places.arena = &job.cli.arena};

    struct channel_region region = {0};
    if (read_options(&job) && find_program(run) && check_output(run, job.json_path) &&
        (!run->region || find_region(run, &region)) && check_output(run, job.trace_path) &&
        open_trace(&job)) {
        const bool has_run = launch(run, &region);
        close_trace(&job);
        if (has_run)
            report_run(&job);
        else if (job.trace_path)
            file_discard(job.trace_path);
    }
    close_images(run);
    const int own_status = cli_finish(&job.cli);
    return own_status ? own_status : run->exit_status;
}
