/* The order of a job's steps (job.h). A source that shows no PIM instruction goes
   to GNU as as it is. Only if that fails can its macros be hiding one. */

#include "config.h"

#include "libasm/job.h"

#include <signal.h>
#include <string.h>

bool assemble_option(struct assemble_options *options, struct cli *cli, int id)
{
    switch (id) {
    case ASSEMBLE_OPTION_INCLUDE:
        VECTOR_PUSH(&cli->arena, &options->include_directories, cli->value);
        return true;
    case ASSEMBLE_OPTION_DEFSYM:
        if (cli->value[0] == '=' || !strchr(cli->value, '='))
            diag_error(&cli->diag, "--defsym takes NAME=VALUE, not '%s'", cli->value);
        VECTOR_PUSH(&cli->arena, &options->definitions, cli->value);
        return true;
    case ASSEMBLE_OPTION_SYNTAX:
        options->syntax_given = true;
        options->syntax =
            cli_choice(cli, "--syntax", "att|intel") == 1 ? PIM_SYNTAX_INTEL : PIM_SYNTAX_ATT;
        return true;
    default:
        return false;
    }
}

static bool shows_pim(const struct job *job)
{
    VECTOR_EACH(unit, &job->units)
        if ((*unit)->source.has_pim)
            return true;
    return false;
}

/* Did GNU as stop at a PIM mnemonic, or at a near miss? */
static bool stopped_at_pim(struct job *job, const struct host_run *run)
{
    static const char lead[] = "no such instruction: `";
    for (const char *at = run->errors.bytes; (at = strstr(at, lead));) {
        at += strlen(lead);
        if (job_nearest_mnemonic(job, at, strcspn(at, " '\n")))
            return true;
    }
    return false;
}

static bool find_instances(struct job *job)
{
    job_choose_dialect(job, true);
    job_start_following(job);
    if (job->expands)
        return job_trace(job);
    struct unit *unit = job->units.items[0];
    job->instances.capacity = unit->source.statements.count;
    job->instances.items = ARENA_NEW(job->arena, struct instance, job->instances.capacity);
    VECTOR_EACH(statement, &unit->source.statements) {
        const struct position position = {unit, statement};
        if (statement->kind == STATEMENT_PIM)
            job_add_instance(job, (struct instance){position, statement});
        else
            job_follow(job, position);
    }
    return true;
}

static bool run_host(struct job *job, struct host_run *run)
{
    const struct unit *unit = job->units.items[0];
    const bool copies = job->needs_copy || job->instances.count;
    if (copies && !job_rewrite(job, false))
        return false;
    *run = (struct host_run){.input = copies ? unit->copy : unit->source.file.name};
    return job_run_host(job, run);
}

/* A batch's expressions all stand on its first line. Returns whether any has moved to its own. */
static bool split_batches(struct job *job)
{
    bool split = false;
    VECTOR_EACH(instance, &job->instances) {
        split |= instance->follows && instance->expressions;
        instance->follows &= !instance->expressions;
        instance->adjoins &= instance->follows;
    }
    return split;
}

static bool run_host_with_sites(struct job *job, struct host_run *run)
{
    if (!run_host(job, run) || (run->errors.length && split_batches(job) && !run_host(job, run)))
        return false;
    if (run->status != 128 + SIGSEGV)
        return true;
    /* In Intel syntax GNU as crashes on symbols defined as each other, unless they are unused. */
    struct host_run again;
    job->omits_values = true;
    if (!run_host(job, &again))
        return false;
    run->errors = again.errors;
    return true;
}

bool job_assemble(struct job *job, struct assembly *assembly, struct object *object)
{
    if (job->device && job->surveying)
        return diag_error(job->diag, "'%s' is a device's source, not the host's",
                          job->units.items[0]->source.file.name);
    if (job->device)
        return device_assemble(job, assembly);
    struct host_run run = {0};
    bool has_pim = shows_pim(job);
    if (!has_pim) {
        job_choose_dialect(job, false);
        if (!run_host(job, &run))
            return false;
        has_pim = run.status && stopped_at_pim(job, &run);
    }
    if (has_pim && !(find_instances(job) && run_host_with_sites(job, &run)))
        return false;
    job->units.items[0]->source.has_pim = job->instances.count > 0;
    job_report_host(job, &run);
    *assembly = (struct assembly){run.object, run.output};

    if (run.object.bytes && (job->instances.count || job->surveying || job->has_hooks)) {
        if (object_open(job->arena, &run.object, object)) {
            object_cut_section_names(object, SECTION_SUFFIX);
            job_fill_records(job, object);
            if (!job->surveying)
                assembly->object = object_write(job->arena, object);
        } else if (!run.status) {
            job_error(job, NULL, 0, "PIM code needs an x86-64 host, but the object is for another");
        }
    }
    return job_finish(job);
}

bool assemble_files(struct arena *arena, const struct assemble_options *options,
                    const string_list *paths, struct assembly *assembly, struct diagnostics *diag)
{
    struct job job = {.arena = arena, .options = options, .diag = diag};
    struct object object;
    *assembly = (struct assembly){0};
    return job_add_paths(&job, paths) && job_assemble(&job, assembly, &object);
}
