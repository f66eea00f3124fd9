/* Runs GNU as, which PIM_AS may name, with everything that it writes kept in memory. */

#include "config.h"

#include "libasm/job.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void add_options(const struct job *job, string_list *arguments)
{
    struct arena *arena = job->arena;
    VECTOR_EACH(directory, &job->options->include_directories) {
        VECTOR_PUSH(arena, arguments, "-I");
        VECTOR_PUSH(arena, arguments, *directory);
    }
    VECTOR_EACH(definition, &job->options->definitions) {
        VECTOR_PUSH(arena, arguments, "--defsym");
        VECTOR_PUSH(arena, arguments, *definition);
    }
    VECTOR_EACH(option, &job->options->host_options)
        VECTOR_PUSH(arena, arguments, *option);
    if (job->surveying)
        VECTOR_PUSH(arena, arguments, "--keep-locals");
    /* DWARF's relocations are applied to its bytes. */
    if (job->device)
        VECTOR_PUSH(arena, arguments, "--nocompress-debug-sections");
    /* An object despite errors lets us report the operands that are out of range too. */
    if (job->instances.count)
        VECTOR_PUSH(arena, arguments, "-Z");
}

static const char *dependency_file(const struct job *job)
{
    const string_list *options = &job->options->host_options;
    const char *path = NULL;
    for (size_t i = 0; i < options->count; i++) {
        const char *option = options->items[i] + strspn(options->items[i], "-");
        if (strcmp(option, "MD") == 0 && i + 1 < options->count)
            path = options->items[++i];
        else if (skip_prefix(option, "MD="))
            path = skip_prefix(option, "MD=");
    }
    return path;
}

/* As GNU as spells it: a blank is escaped, and so are the backslashes before it. */
static const char *make_name(struct arena *arena, const char *name)
{
    struct text text = {.arena = arena};
    for (; *name; name++) {
        const char next = name[strspn(name, "\\")];
        text_puts(&text, next == ' ' || next == '\t' ? "\\" : *name == '$' ? "$" : "");
        text_append(&text, name, 1);
    }
    return text_string(&text);
}

struct renaming {
    const char *temporary, *users;
};

/* The rule that --MD wrote names temporary files; each gives way to the user's. */
static bool rename_dependencies(struct job *job, const char *path, const char *object)
{
    struct file rule;
    if (!file_read(job->arena, path, &rule, job->diag))
        return false;
    struct arena *arena = job->arena;
    VECTOR(struct renaming) renamings = {0};
    VECTOR_PUSH(arena, &renamings, {make_name(arena, object), job->options->output});
    if (job->prelude)
        VECTOR_PUSH(arena, &renamings, {make_name(arena, job->prelude), ""});
    VECTOR_EACH(unit, &job->units) {
        const char *name = (*unit)->source.file.name;
        if ((*unit)->copy)
            VECTOR_PUSH(arena, &renamings,
                        {make_name(arena, (*unit)->copy), access(name, F_OK) ? "" : name});
    }
    struct text text = {.arena = arena};
    for (const char *at = rule.bytes; *at;) {
        const char *rest = NULL;
        VECTOR_EACH(renaming, &renamings)
            if (!rest && (rest = skip_prefix(at, renaming->temporary)))
                text_puts(&text, make_name(arena, renaming->users));
        if (!rest)
            text_append(&text, at, 1);
        at = rest ? rest : at + 1;
    }
    return file_write(path, text.bytes, text.length, job->diag);
}

/* A file on disk costs a good part of what a small source does to assemble. But macros
   may print without end, and are not given memory for that. */
static int open_stream(const struct job *job)
{
    return job->expands ? -1 : memfd_create("pim-as", MFD_CLOEXEC);
}

static const char *stream_path(struct job *job, int stream, const char *name)
{
    const char *path = arena_printf(job->arena, "/proc/self/fd/%d", stream);
    return stream > STDERR_FILENO && access(path, W_OK) == 0
               ? path
               : temporary_path(job->arena, name, job->diag);
}

static bool run_and_read(struct job *job, struct host_run *run, int output, int errors)
{
    struct arena *arena = job->arena;
    const char *object = run->object_path = temporary_path(arena, "host.o", job->diag);
    if (!object)
        return false;
    struct process process = {.output = stream_path(job, output, "output"),
                              .errors = stream_path(job, errors, "errors")};
    process_add_command(arena, &process.arguments, "PIM_AS", "as");
    add_options(job, &process.arguments);
    if (job->device && run->traces)
        VECTOR_PUSH(arena, &process.arguments, "-g"); /* for device_check_trace */
    VECTOR_PUSH(arena, &process.arguments, "-o");
    VECTOR_PUSH(arena, &process.arguments, object);
    VECTOR_PUSH(arena, &process.arguments, run->input);

    setenv("LANGUAGE", "C", 1); /* report.c reads its messages */
    bounds_set(job, &process);
    if (!process_run(arena, &process, job->diag) ||
        !file_read(arena, process.errors, &run->errors, job->diag))
        return false;
    run->status = process.status;
    if (!bounds_check_run(job, &process, run) ||
        !file_read(arena, process.output, &run->output, job->diag))
        return false;
    if ((run->traces && !job->device) || access(object, F_OK) != 0)
        return true;
    const char *dependencies =
        run->status || run->traces || !job->options->output ? NULL : dependency_file(job);
    return file_read(arena, object, &run->object, job->diag) &&
           (!dependencies || rename_dependencies(job, dependencies, object));
}

/* GNU as writes the dependencies itself, and they are wrong until they are renamed. */
bool job_run_host(struct job *job, struct host_run *run)
{
    if (job_has_given_up(job))
        return job_finish(job);
    struct unfinished dependencies;
    file_begin(&dependencies, dependency_file(job));
    const int output = open_stream(job), errors = open_stream(job);
    const bool ok = run_and_read(job, run, output, errors);
    if (output >= 0)
        close(output);
    if (errors >= 0)
        close(errors);
    file_end(&dependencies);
    if (!ok && dependencies.path)
        file_discard(dependencies.path);
    return ok;
}
