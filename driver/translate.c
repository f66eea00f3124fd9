/* One source file, through the compiler, pim-opt and pim-as. */

#include "driver/cc.h"

#include "support/compiler.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void add_pair(struct arena *arena, string_list *command, const char *option,
                     const char *value)
{
    add_argument(arena, command, option);
    add_argument(arena, command, value);
}

static bool write_text(struct job *job, const char *path, struct text text)
{
    return path && file_write(path, text_string(&text), text.length, &job->cli.diag);
}

static bool copy_file(struct cli *cli, const char *from, const char *to)
{
    struct file file;
    return file_read(&cli->arena, from, &file, &cli->diag) &&
           file_write(to, file.bytes, file.length, &cli->diag);
}

void add_own_headers(struct job *job, string_list *command)
{
    struct arena *arena = &job->cli.arena;
    const char *own = process_own_directory(arena);
    /* The directory may be the system's, which these options are there to keep out. */
    VECTOR_EACH(option, &job->verbatim)
        if (strcmp(*option, "-nostdinc") == 0 || skip_prefix(*option, "--sysroot") ||
            skip_prefix(*option, "-isysroot"))
            return;
    /* The second is in a build tree, whose own headers are only the generated ones. */
    static const char *const directories[] = {"include", "source-include"};
    for (size_t i = 0; own && i < COUNT_OF(directories); i++) {
        const char *directory = arena_printf(arena, "%s/../%s", own, directories[i]);
        if (access(arena_printf(arena, "%s/pim", directory), X_OK) == 0)
            add_pair(arena, command, "-idirafter", directory);
    }
}

/* The compiler with the user's options and input. Only the first run for a file
   writes dependencies and gives warnings. */
static string_list compiler_command(const struct unit *unit, const char *stage, const char *output,
                                    bool is_first)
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
    add_own_headers(job, &command);
    if (!is_first)
        add_argument(arena, &command, "-w");
    /* Code that is left for the link to generate would pass pim-opt by. */
    bool defers_code = false;
    VECTOR_EACH(word, &command)
        defers_code |= skip_prefix(*word, "-flto") != NULL;
    if (defers_code)
        add_argument(arena, &command, "-fno-lto");
    /* In one run, clang would have found a use for each option at some stage. */
    if (job->is_clang)
        add_argument(arena, &command, "-Qunused-arguments");
    if (unit->input->language)
        add_pair(arena, &command, "-x", unit->input->language);
    add_pair(arena, &command, stage, unit->input->path);
    add_pair(arena, &command, "-o", output);
    return command;
}

static string_list assembly_command(const struct unit *unit, const char *assembly, bool is_first)
{
    struct job *job = unit->job;
    if (unit->input->kind != INPUT_SOURCE)
        return compiler_command(unit, "-E", assembly, is_first);
    string_list command = compiler_command(unit, "-S", assembly, is_first);
    if (job->is_clang)
        add_argument(&job->cli.arena, &command, "-fno-integrated-as");
    if (job->remarks && !job->has_debug_info)
        add_argument(&job->cli.arena, &command, "-g1"); /* for the line numbers */
    return command;
}

string_list compile_command(const struct unit *unit, const char *assembly)
{
    return assembly_command(unit, assembly, false);
}

bool mend_assembly(const struct unit *unit, const char *assembly)
{
    struct job *job = unit->job;
    struct file file;
    if (!(job->is_clang || unit->void_functions) || unit->input->kind != INPUT_SOURCE)
        return true;
    if (!file_read(&job->cli.arena, assembly, &file, &job->cli.diag))
        return false;
    struct text mended = without_zero_bytes(&job->cli.arena, &file);
    if (job->is_clang && strstr(text_string(&mended), ".intel_syntax"))
        mended = without_gather_sizes(&job->cli.arena, text_string(&mended));
    if (unit->void_functions)
        text_printf(&mended, "# pim-opt: void%s\n", unit->void_functions);
    return write_text(job, assembly, mended);
}

bool can_compile_again(const struct unit *unit)
{
    struct stat status;
    const char *path = unit->input->path;
    return unit->input->kind == INPUT_SOURCE && !unit->job->writes_side_files &&
           strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool try_quietly(struct job *job, const string_list *command)
{
    struct diagnostics unheard = {.tool = cc_tool.name, .text.arena = &job->cli.arena};
    struct process process = {*command, .errors = "/dev/null"};
    if (job->verbose)
        show_command(command);
    return process_run(&job->cli.arena, &process, &unheard) && process.status == 0;
}

static void name_dependencies(const struct unit *unit, string_list *command)
{
    struct job *job = unit->job;
    struct arena *arena = &job->cli.arena;
    const char *stem = stem_of(arena, unit->input->path);
    const char *base =
        job->output ? without_suffix(arena, job->output) : side_file_base(job, unit->input);
    if (!job->names_dependency_file)
        add_pair(arena, command, "-MF", arena_printf(arena, "%s.d", base));
    if (!job->names_dependency_target)
        add_pair(arena, command, "-MQ",
                 job->output ? job->output : arena_printf(arena, "%s.o", stem));
}

/* The compiler would take each zero of UTF-16 for a blank, and complain of every line. */
static bool check_encoding(const struct unit *unit)
{
    struct job *job = unit->job;
    struct diagnostics unheard = {.tool = cc_tool.name, .text.arena = &job->cli.arena};
    struct stat status;
    struct file file;
    const char *path = unit->input->path;
    VECTOR_EACH(option, &job->for_compiler)
        if (skip_prefix(*option, "-finput-charset"))
            return true;
    return strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
           !file_read(&job->cli.arena, path, &file, &unheard) ||
           file_check_encoding(&file, &job->cli.diag);
}

static bool compile(struct unit *unit)
{
    struct job *job = unit->job;
    struct arena *arena = &job->cli.arena;
    if (unit->input->kind == INPUT_ASSEMBLY)
        return true;
    if (!check_encoding(unit) || !(unit->assembly = intermediate_file(job, unit->input, ".s")))
        return false;
    /* Side files take their place and name from the output, less its suffix. */
    const bool is_source = unit->input->kind == INPUT_SOURCE;
    const char *output =
        is_source && (job->writes_side_files || job->saves_temps)
            ? arena_printf(arena, "%s.pim-cc%ld", side_file_base(job, unit->input), (long)getpid())
            : unit->assembly;
    struct process compiler = {assembly_command(unit, output, true)};
    if (job->makes_dependencies)
        name_dependencies(unit, &compiler.arguments);
    if (is_source && job->saves_temps)
        add_argument(arena, &compiler.arguments, job->saves_temps);
    struct unfinished unfinished;
    file_begin(&unfinished, output);
    bool succeeded = tool_run(&job->cli, &compiler, job->verbose);
    if (output != unit->assembly) {
        succeeded = succeeded && copy_file(&job->cli, output, unit->assembly);
        file_discard(output);
    }
    file_end(&unfinished);
    unit->void_functions = succeeded ? void_functions(unit) : NULL;
    return succeeded && mend_assembly(unit, unit->assembly);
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

/* The file for pim-as: one whose line numbers are the user's, where that matters. A compiled
   file that pim-opt has changed is made ready for placement. */
static const char *final_assembly(const struct unit *unit)
{
    struct job *job = unit->job;
    struct cli *cli = &job->cli;
    struct file before, after;
    const bool is_source = unit->input->kind == INPUT_SOURCE;
    if ((is_source && !job->places) || strcmp(unit->assembly, "-") == 0)
        return unit->optimized;
    if (!file_read_text(&cli->arena, unit->assembly, &before, &cli->diag) ||
        !file_read_text(&cli->arena, unit->optimized, &after, &cli->diag))
        return NULL;
    if (!before.length) /* a pipe, which pim-opt has emptied */
        return unit->optimized;
    if (strcmp(before.bytes, after.bytes) == 0)
        return is_source ? unit->optimized : unit->assembly;
    if (is_source) {
        const struct text apart = with_arrays_apart(&cli->arena, after.bytes);
        return write_text(job, unit->optimized, apart) ? unit->optimized : NULL;
    }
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
    add_pair(said->arena, &command, "-o", output);
    add_argument(said->arena, &command, input);
    return input && run_on(unit, &command, input, said);
}

/* clang's own assembler lays code out a little differently from GNU as, so only it can
   make the stock object. It refuses a PIM instruction in an asm statement. */
static bool make_stock_object(const struct unit *unit, const char *output)
{
    struct job *job = unit->job;
    if (!job->is_clang || job->offloads || job->profiles || job->has_assembler_options ||
        !can_compile_again(unit))
        return false;
    const string_list command = compiler_command(unit, "-c", output, false);
    struct unfinished unfinished;
    file_begin(&unfinished, output);
    const bool succeeded = try_quietly(job, &command);
    file_end(&unfinished);
    return succeeded;
}

static bool translate_for_device(const struct unit *unit, const char *output)
{
    struct job *job = unit->job;
    struct text said = {.arena = &job->cli.arena};
    if (job->goal == GOAL_ASSEMBLY)
        return copy_file(&job->cli, unit->assembly, output);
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
    if (!unit.optimized || !unit.summary || !compile(&unit))
        return false;
    if (is_for_device(&unit))
        return translate_for_device(&unit, output);

    /* Tuning names loops by their code, so it must have no say in how they are compiled. */
    bool succeeded = optimize(&unit, NULL, &said);
    const char *simplified = succeeded ? simplified_assembly(&unit) : NULL;
    if (simplified)
        succeeded = copy_file(&job->cli, simplified, unit.assembly);
    if (succeeded && (simplified || job->tuning))
        succeeded = optimize(&unit, job->tuning, &said);
    /* A mistake in an option would be the same for every file. */
    if (succeeded || !job->last_said || strcmp(job->last_said, text_string(&said)) != 0)
        fputs(text_string(&said), stderr);
    job->last_said = text_string(&said);
    cli_flush(&job->cli);
    if (!succeeded)
        return false;
    if (job->goal == GOAL_ASSEMBLY)
        return copy_file(&job->cli, unit.optimized, output);
    succeeded = make_stock_object(&unit, output) ||
                assemble(&unit, &job->for_as, final_assembly(&unit), output, &assembler_said);
    /* Both tools assemble the text, and once is enough for its warnings. */
    if (!strstr(text_string(&said), text_string(&assembler_said)))
        fputs(text_string(&assembler_said), stderr);
    return succeeded;
}
