/* pim-cc's main: one translation for each source file, and then the link. */

#include "config.h"

#include "driver/cc.h"

#include "support/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Set while the compiler runs, since "cc" may be a link to pim-cc itself. */
#define NESTING_VARIABLE "PIM_CC_RUNNING"

static bool run_compiler(struct job *job, const string_list *arguments, const char *output)
{
    struct process compiler = {.output = output};
    compiler_add_command(&job->cli.arena, &compiler.arguments);
    add_arguments(&job->cli.arena, &compiler.arguments, arguments);
    return tool_run(&job->cli, &compiler, false);
}

static bool ask_version(struct job *job, const char *output)
{
    return run_compiler(job, &(string_list){(const char *[]){"--version"}, 1}, output);
}

static bool identify_compiler(struct job *job)
{
    struct file version;
    const char *path = scratch_file(job, ".version");
    if (!path || !ask_version(job, path) ||
        !file_read(&job->cli.arena, path, &version, &job->cli.diag))
        return false;
    job->is_clang = strstr(version.bytes, "clang") != NULL;
    return true;
}

static const char *output_for(struct job *job, const struct input *input)
{
    if (job->goal == GOAL_LINK)
        return intermediate_file(job, input, ".o");
    if (job->output)
        return job->output;
    return arena_printf(&job->cli.arena, "%s.%c", stem_of(&job->cli.arena, input->path),
                        job->goal == GOAL_ASSEMBLY ? 's' : 'o');
}

static bool translate_all(struct job *job)
{
    struct diagnostics *diag = &job->cli.diag;
    size_t sources = 0;
    bool all_succeeded = true, compiles = false;
    VECTOR_EACH(input, &job->inputs) {
        sources += input->kind != INPUT_OTHER;
        compiles |= input->kind == INPUT_SOURCE || input->kind == INPUT_ASSEMBLY_WITH_CPP;
        if (!file_spares_input(job->output, input->path, diag))
            return false;
    }
    if (job->goal != GOAL_LINK && job->output && sources > 1)
        return diag_error(diag, "-o cannot go with -c or -S and several files");
    if (compiles && !identify_compiler(job))
        return false;

    VECTOR_EACH(input, &job->inputs) {
        const bool is_done =
            input->kind == INPUT_ASSEMBLY && job->goal == GOAL_ASSEMBLY && !job->output;
        if (input->kind == INPUT_OTHER || is_done) {
            if (job->goal != GOAL_LINK)
                diag_report(diag, SEVERITY_WARNING, (struct place){0},
                            "'%s' is not used at this stage", input->path);
            continue;
        }
        if (input->kind == INPUT_HEADER) {
            /* With -o, the link would only overwrite what that made. */
            all_succeeded &= job->output || precompile_header(job, input);
            continue;
        }
        const char *output = output_for(job, input);
        if (output && translate(job, input, output)) {
            job->for_link.items[input->link_position] = output;
            continue;
        }
        all_succeeded = false;
        if (output)
            file_discard(output);
    }
    return all_succeeded;
}

/* The linker's MESSAGES, with each source's name in place of its temporary object's. */
static const char *naming_sources(struct job *job, const char *messages)
{
    VECTOR_EACH(input, &job->inputs) {
        if (input->kind == INPUT_OTHER || input->kind == INPUT_HEADER)
            continue;
        struct text text = {.arena = &job->cli.arena};
        append_replacing(&text, messages, job->for_link.items[input->link_position], input->path);
        messages = text_string(&text);
    }
    return messages;
}

static bool link_all(struct job *job)
{
    struct arena *arena = &job->cli.arena;
    struct process linker = {tool_command(arena, "pim-ld")};
    add_arguments(arena, &linker.arguments, &job->for_link);
    if (job->is_clang)
        add_argument(arena, &linker.arguments, "-Qunused-arguments");
    if (job->output)
        add_option(arena, &linker.arguments, "-o", job->output);
    if (!(linker.errors = scratch_file(job, ".errors")))
        return false;
    const bool linked = tool_run(&job->cli, &linker, job->verbose);
    struct file errors;
    if (job->cli.diag.errors || !file_read(arena, linker.errors, &errors, &job->cli.diag))
        return false;
    fputs(job->verbose || job->saves_temps ? errors.bytes : naming_sources(job, errors.bytes),
          stderr);
    return linked;
}

static bool names_library(const struct job *job)
{
    VECTOR_EACH(argument, &job->for_link)
        if (skip_prefix(*argument, "-l"))
            return true;
    return false;
}

static bool run(struct job *job)
{
    if (getenv(NESTING_VARIABLE))
        return diag_error(&job->cli.diag,
                          "the compiler is pim-cc itself; name a real one in PIM_CC");
    setenv(NESTING_VARIABLE, "1", 1);
    /* Build systems tell compilers apart by this text, so the compiler's follows ours. */
    if (job->tells_version) {
        printf("%s (%s) %s\n", cc_tool.name, PACKAGE_NAME, PACKAGE_VERSION);
        return fflush(stdout) == 0 && ask_version(job, NULL);
    }
    bool has_own_input = job->goal == GOAL_LINK && (job->inputs.count || names_library(job));
    VECTOR_EACH(input, &job->inputs)
        has_own_input |= input->kind != INPUT_OTHER;
    if (job->goal == GOAL_NO_CODE && job->inputs.count)
        add_own_headers(job, &job->verbatim);
    if (job->goal == GOAL_NO_CODE || !has_own_input)
        return run_compiler(job, &job->verbatim, NULL);
    separate_device_options(job);
    if (translate_all(job))
        return job->goal != GOAL_LINK || link_all(job);
    if (job->goal == GOAL_LINK && !job->cli.diag.errors)
        file_discard(job->output ? job->output : "a.out");
    return false;
}

int main(int argc, char **argv)
{
    struct job job = {0};
    cli_start(&job.cli, &cc_tool, argc, argv);
    const bool succeeded = read_command_line(&job) && run(&job);
    const int status = cli_finish(&job.cli);
    return succeeded ? status : EXIT_FAILURE;
}
