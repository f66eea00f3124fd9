/* One source file, through the compiler, pim-opt and pim-as. */

#include "driver/cc.h"

#include "support/compiler.h"

#include <stdio.h>
#include <string.h>

const char *stem_of(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path,
               *dot = strrchr(name, '.');
    return arena_strndup(arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

/* PATH with its suffix, if any, replaced. */
static const char *with_suffix(struct arena *arena, const char *path, const char *suffix)
{
    const char *slash = strrchr(path, '/');
    return arena_printf(arena, "%.*s%s%s", slash ? (int)(slash + 1 - path) : 0, path,
                        stem_of(arena, path), suffix);
}

const char *scratch_file(struct job *job, const char *suffix)
{
    static unsigned count;
    return temporary_path(&job->cli.arena, arena_printf(&job->cli.arena, "%u%s", count++, suffix),
                          &job->cli.diag);
}

static const char *intermediate(const struct unit *unit, const char *suffix)
{
    struct job *job = unit->job;
    struct arena *arena = &job->cli.arena;
    const bool by_output = job->saves_temps_by_output && job->goal != GOAL_LINK && job->output;
    const char *saved = with_suffix(arena, by_output ? job->output : unit->stem_and_suffix, suffix);
    const bool is_taken = file_same(saved, unit->input->path) ||
                          (job->goal == GOAL_ASSEMBLY && strcmp(suffix, ".s") == 0);
    return job->saves_temps && !is_taken ? saved : scratch_file(job, suffix);
}

static void add_pair(struct arena *arena, string_list *command, const char *option,
                     const char *value)
{
    add_argument(arena, command, option);
    add_argument(arena, command, value);
}

static string_list compiler_command(const struct unit *unit, const char *output, bool is_first)
{
    struct job *job = unit->job;
    struct arena *arena = &job->cli.arena;
    string_list command = {0};
    compiler_add_command(arena, &command);
    for (size_t i = 0; i < job->for_compiler.count; i++) {
        const char *option = job->for_compiler.items[i];
        const bool has_value = compiler_option_takes_value(option);
        if (is_first || !(skip_prefix(option, "-M") || skip_prefix(option, "-Wp,-M")))
            add_arguments(arena, &command,
                          &(string_list){&job->for_compiler.items[i], 1U + has_value});
        i += has_value;
    }
    if (unit->input->kind == INPUT_SOURCE) {
        add_argument(arena, &command, "-fno-lto");
        if (job->is_clang)
            add_argument(arena, &command, "-fno-integrated-as");
        if (job->remarks && !job->has_debug_info)
            add_argument(arena, &command, "-g1"); /* for the line numbers */
    }
    if (unit->input->language)
        add_pair(arena, &command, "-x", unit->input->language);
    add_pair(arena, &command, unit->input->kind == INPUT_SOURCE ? "-S" : "-E", unit->input->path);
    add_pair(arena, &command, "-o", output);
    return command;
}

string_list compile_command(const struct unit *unit, const char *assembly)
{
    return compiler_command(unit, assembly, false);
}

/* The compiler names its side files after its output, which is now a temporary one. */
static void name_side_files(const struct unit *unit, string_list *command)
{
    struct job *job = unit->job;
    struct arena *arena = &job->cli.arena;
    const char *target =
        job->output ? job->output : with_suffix(arena, unit->stem_and_suffix, ".o");
    if (job->makes_dependencies && !job->names_dependency_file)
        add_pair(arena, command, "-MF", with_suffix(arena, target, ".d"));
    if (job->makes_dependencies && !job->names_dependency_target)
        add_pair(arena, command, "-MQ", target);
    if (job->saves_temps && !job->is_clang && unit->input->kind == INPUT_SOURCE)
        add_argument(arena, command, "-save-temps");
    if (job->writes_side_files && !job->is_clang) {
        const char *base = job->goal == GOAL_LINK ? unit->stem_and_suffix : target;
        add_pair(arena, command, "-dumpbase", with_suffix(arena, base, ".c"));
        add_pair(arena, command, "-dumpbase-ext", ".c");
        add_pair(arena, command, "-dumpdir", "");
    }
}

string_list optimize_command(const struct unit *unit, const char *assembly, const char *output,
                             const char *summary)
{
    struct arena *arena = &unit->job->cli.arena;
    string_list command = tool_command(arena, "pim-opt");
    add_arguments(arena, &command, &unit->job->for_opt);
    add_pair(arena, &command, "--summary", summary);
    add_pair(arena, &command, "-o", output);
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
    if (!process.errors)
        return false;
    const bool succeeded = tool_run(&job->cli, &process, job->verbose);
    *said = (struct text){.arena = &job->cli.arena};
    if (job->cli.diag.errors || !file_read(said->arena, process.errors, &errors, &job->cli.diag))
        return false;
    const char *rest = errors.bytes;
    for (const char *found;
         input != unit->input->path && !job->saves_temps && (found = strstr(rest, input));
         rest = found + strlen(input))
        text_printf(said, "%.*s%s (assembly)", (int)(found - rest), rest, unit->input->path);
    text_puts(said, rest);
    return succeeded;
}

static bool optimize(const struct unit *unit, struct text *said)
{
    string_list command = optimize_command(unit, unit->assembly, unit->optimized, unit->summary);
    add_arguments(said->arena, &command, &unit->job->for_opt_reports);
    return run_on(unit, &command, unit->assembly, said);
}

static bool is_unchanged(const struct unit *unit)
{
    struct cli *cli = &unit->job->cli;
    struct file before, after;
    return strcmp(unit->assembly, "-") != 0 &&
           file_read(&cli->arena, unit->assembly, &before, &cli->diag) &&
           file_read(&cli->arena, unit->optimized, &after, &cli->diag) &&
           before.length == after.length && memcmp(before.bytes, after.bytes, before.length) == 0;
}

static bool assemble(const struct unit *unit, const char *output, struct text *said)
{
    struct job *job = unit->job;
    string_list command = tool_command(said->arena, "pim-as");
    add_arguments(said->arena, &command, &job->for_as);
    if (job->has_debug_info && unit->input->kind != INPUT_SOURCE)
        add_argument(said->arena, &command, "-g");
    /* Line numbers then refer to the user's own file, where there is one. */
    const char *input = is_unchanged(unit) ? unit->assembly : unit->optimized;
    add_pair(said->arena, &command, "-o", output);
    add_argument(said->arena, &command, input);
    return run_on(unit, &command, input, said);
}

static bool copy_file(struct cli *cli, const char *from, const char *to)
{
    struct file file;
    return file_read(&cli->arena, from, &file, &cli->diag) &&
           file_write(to, file.bytes, file.length, &cli->diag);
}

static bool compile(struct unit *unit)
{
    if (unit->input->kind == INPUT_ASSEMBLY)
        return true;
    if (!(unit->assembly = intermediate(unit, ".s")))
        return false;
    struct process compiler = {compiler_command(unit, unit->assembly, true)};
    name_side_files(unit, &compiler.arguments);
    return tool_run(&unit->job->cli, &compiler, unit->job->verbose);
}

bool translate(struct job *job, const struct input *input, const char *output)
{
    struct arena *arena = &job->cli.arena;
    struct unit unit = {job, input, arena_printf(arena, "%s.x", stem_of(arena, input->path)),
                        input->path};
    struct text said = {.arena = arena};
    unit.optimized = intermediate(&unit, ".pim.s");
    unit.summary = scratch_file(job, ".summary");
    if (!unit.optimized || !unit.summary || !compile(&unit))
        return false;

    bool succeeded = optimize(&unit, &said);
    const char *simplified = succeeded ? simplified_assembly(&unit) : NULL;
    if (simplified)
        succeeded = copy_file(&job->cli, simplified, unit.assembly) && optimize(&unit, &said);
    fputs(text_string(&said), stderr);
    if (!succeeded)
        return false;
    if (job->goal == GOAL_ASSEMBLY)
        return copy_file(&job->cli, unit.optimized, output);
    succeeded = assemble(&unit, output, &said);
    fputs(text_string(&said), stderr);
    return succeeded;
}
