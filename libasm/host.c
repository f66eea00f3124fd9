/* Runs GNU as, which PIM_AS may name, with everything that it writes kept in memory. */

#include "config.h"

#include "libasm/job.h"

#include <stdlib.h>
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

    setenv("LANGUAGE", "C", 1); /* restate.c reads its messages */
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
        run->status || run->traces || !job->options->output ? NULL : job_dependency_file(job);
    return file_read(arena, object, &run->object, job->diag) &&
           (!dependencies || job_rename_dependencies(job, dependencies, object));
}

/* GNU as writes the dependencies itself, and they are wrong until they are renamed. */
bool job_run_host(struct job *job, struct host_run *run)
{
    if (job_has_given_up(job))
        return job_finish(job);
    struct unfinished dependencies;
    file_begin(&dependencies, job_dependency_file(job));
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
