/* One source file, through the compiler, pim-opt and pim-as. */

#include "driver/cc.h"

#include <stdio.h>
#include <string.h>

string_list optimize_command(const struct unit *unit, const char *assembly, const char *output,
                             const char *summary)
{
    struct arena *arena = &unit->job->cli.arena;
    string_list command = tool_command(arena, "pim-opt");
    add_arguments(arena, &command, &unit->job->for_opt);
    add_option(arena, &command, "--summary", summary);
    add_option(arena, &command, "-o", output);
    add_argument(arena, &command, assembly);
    return command;
}

/* Runs a tool on the file INPUT, keeping what it says, with the user's name for that file. */
static bool run_on(const struct unit *unit, const string_list *command, const char *input,
                   struct text *said)
{
    struct job *job = unit->job;
    struct process process = {*command, .errors = scratch_file(job, ".errors")};
    struct file errors;
    *said = (struct text){.arena = &job->cli.arena};
    if (!process.errors)
        return false;
    const bool succeeded = tool_run(&job->cli, &process, job->verbose);
    if (job->cli.diag.errors || !file_read(said->arena, process.errors, &errors, &job->cli.diag))
        return false;
    const bool user_has_it = input == unit->input->path || job->saves_temps;
    append_replacing(said, errors.bytes, input,
                     user_has_it ? input
                                 : arena_printf(said->arena, "%s (assembly)", unit->input->path));
    return succeeded;
}

static bool optimize(const struct unit *unit, const char *tuning, struct text *said)
{
    string_list command = optimize_command(unit, unit->assembly, unit->optimized, unit->summary);
    add_arguments(said->arena, &command, &unit->job->for_opt_reports);
    if (tuning)
        add_argument(said->arena, &command, tuning);
    return run_on(unit, &command, unit->assembly, said);
}

/* Readies a compiled file that pim-opt has changed for placement. Its output cannot just be
   edited: it may have written one array's end as the next one's start. */
static bool optimize_with_arrays_apart(const struct unit *unit, struct text *said)
{
    struct job *job = unit->job;
    struct cli *cli = &job->cli;
    struct file before, after;
    if (unit->input->kind != INPUT_SOURCE || !job->places || job->goal == GOAL_ASSEMBLY)
        return true;
    if (!file_read_text(&cli->arena, unit->assembly, &before, &cli->diag) ||
        !file_read_text(&cli->arena, unit->optimized, &after, &cli->diag))
        return false;
    if (strcmp(before.bytes, after.bytes) == 0)
        return true;
    const struct text apart = with_arrays_apart(&cli->arena, before.bytes);
    return strcmp(before.bytes, text_string(&apart)) == 0 ||
           (write_text(job, unit->assembly, apart) && optimize(unit, job->tuning, said));
}

/* The file for pim-as: one whose line numbers are the user's, where that matters. */
static const char *final_assembly(const struct unit *unit)
{
    struct job *job = unit->job;
    struct cli *cli = &job->cli;
    struct file before, after;
    if (unit->input->kind == INPUT_SOURCE || strcmp(unit->assembly, "-") == 0)
        return unit->optimized;
    if (!file_read_text(&cli->arena, unit->assembly, &before, &cli->diag) ||
        !file_read_text(&cli->arena, unit->optimized, &after, &cli->diag))
        return NULL;
    if (!before.length) /* a pipe, which pim-opt has emptied */
        return unit->optimized;
    if (strcmp(before.bytes, after.bytes) == 0)
        return unit->assembly;
    if (!job->has_debug_info)
        return unit->optimized;
    const char *marked = scratch_file(job, ".s");
    return write_text(job, marked,
                      with_line_markers(&cli->arena, unit->input->path, before.bytes, after.bytes))
               ? marked
               : NULL;
}

static bool assemble(const struct unit *unit, const string_list *options, const char *input,
                     const char *output, struct text *said)
{
    struct job *job = unit->job;
    string_list command = tool_command(said->arena, "pim-as");
    add_arguments(said->arena, &command, options);
    if (job->has_debug_info && unit->input->kind != INPUT_SOURCE)
        add_argument(said->arena, &command, "-g");
    add_option(said->arena, &command, "-o", output);
    add_argument(said->arena, &command, input);
    return input && run_on(unit, &command, input, said);
}

static bool translate_for_device(const struct unit *unit, const char *output)
{
    struct job *job = unit->job;
    struct text said = {.arena = &job->cli.arena};
    if (job->goal == GOAL_ASSEMBLY)
        return copy_file(job, unit->assembly, output);
    const bool succeeded = assemble(unit, &job->for_device, unit->assembly, output, &said);
    fputs(text_string(&said), stderr);
    return succeeded;
}

bool translate(struct job *job, const struct input *input, const char *output)
{
    struct unit unit = {job, input, .assembly = input->path,
                        .optimized = intermediate_file(job, input, ".pim.s"),
                        .summary = scratch_file(job, ".summary")};
    struct text said = {.arena = &job->cli.arena}, assembler_said = said;
    if (!unit.optimized || !unit.summary || !compile_unit(&unit))
        return false;
    if (is_for_device(&unit))
        return translate_for_device(&unit, output);

    /* Tuning names loops by their code, so it must have no say in how they are compiled. */
    bool succeeded = optimize(&unit, NULL, &said);
    const char *simplified = succeeded ? simplified_assembly(&unit) : NULL;
    if (simplified)
        succeeded = copy_file(job, simplified, unit.assembly);
    if (succeeded && (simplified || job->tuning))
        succeeded = optimize(&unit, job->tuning, &said);
    succeeded = succeeded && optimize_with_arrays_apart(&unit, &said);
    /* A mistake in an option would be the same for every file. */
    if (succeeded || !job->last_said || strcmp(job->last_said, text_string(&said)) != 0)
        fputs(text_string(&said), stderr);
    job->last_said = text_string(&said);
    cli_flush(&job->cli);
    if (!succeeded)
        return false;
    if (job->goal == GOAL_ASSEMBLY)
        return copy_file(job, unit.optimized, output);
    succeeded = make_stock_object(&unit, output) ||
                assemble(&unit, &job->for_as, final_assembly(&unit), output, &assembler_said);
    /* Both tools assemble the text, and once is enough for its warnings. */
    if (!strstr(text_string(&said), text_string(&assembler_said)))
        fputs(text_string(&assembler_said), stderr);
    return succeeded;
}
