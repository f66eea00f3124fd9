/* Running the compiler on one source file. The first run is the user's, with their warnings
   and side files. Any further run is pim-cc's own, and must leave no trace. */

#include "config.h"

#include "driver/cc.h"

#include "support/compiler.h"

#include <string.h>
#include <unistd.h>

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
            add_option(arena, command, "-idirafter", directory);
    }
}

static bool only_reports(const char *option)
{
    return skip_prefix(option, "-M") || skip_prefix(option, "-Wp,-M") ||
           skip_prefix(option, "-fopt-info");
}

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
        if (is_first || !only_reports(option))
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
        add_option(arena, &command, "-x", unit->input->language);
    add_option(arena, &command, stage, unit->input->path);
    add_option(arena, &command, "-o", output);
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
    return unit->input->kind == INPUT_SOURCE && !unit->job->writes_side_files &&
           is_regular_file(unit->input->path);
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
        add_option(arena, command, "-MF", arena_printf(arena, "%s.d", base));
    if (!job->names_dependency_target)
        add_option(arena, command, "-MQ",
                   job->output ? job->output : arena_printf(arena, "%s.o", stem));
}

/* The compiler would take each zero of UTF-16 for a blank, and complain of every line. */
static bool check_encoding(const struct unit *unit)
{
    struct job *job = unit->job;
    struct diagnostics unheard = {.tool = cc_tool.name, .text.arena = &job->cli.arena};
    struct file file;
    const char *path = unit->input->path;
    VECTOR_EACH(option, &job->for_compiler)
        if (skip_prefix(*option, "-finput-charset"))
            return true;
    return !is_regular_file(path) || !file_read(&job->cli.arena, path, &file, &unheard) ||
           file_check_encoding(&file, &job->cli.diag);
}

bool compile_unit(struct unit *unit)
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
        succeeded = succeeded && copy_file(job, output, unit->assembly);
        file_discard(output);
    }
    file_end(&unfinished);
    unit->void_functions = succeeded ? void_functions(unit) : NULL;
    return succeeded && mend_assembly(unit, unit->assembly);
}

/* clang's own assembler lays code out a little differently from GNU as, so only it can
   make the stock object. It refuses a PIM instruction in an asm statement. */
bool make_stock_object(const struct unit *unit, const char *output)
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

bool precompile_header(struct job *job, const struct input *header)
{
    struct arena *arena = &job->cli.arena;
    struct process compiler = {0};
    compiler_add_command(arena, &compiler.arguments);
    add_arguments(arena, &compiler.arguments, &job->for_compiler);
    add_own_headers(job, &compiler.arguments);
    if (header->language)
        add_option(arena, &compiler.arguments, "-x", header->language);
    add_argument(arena, &compiler.arguments, header->path);
    return tool_run(&job->cli, &compiler, job->verbose);
}
