/* Assembly for a launched ISA has no loops to offload, and goes straight to pim-as.
   It is told from the host's as pim-as tells it. Whatever is wrong with the options
   or the file is left for the tools to report. */

#include "config.h"

#include "driver/cc.h"

#include "libasm/device.h"

#include <string.h>

static struct diagnostics unheard(struct job *job)
{
    return (struct diagnostics){.tool = cc_tool.name, .text.arena = &job->cli.arena};
}

static bool resolve(struct job *job, struct target *target)
{
    struct diagnostics diag = unheard(job);
    *target = (struct target){0};
    VECTOR_EACH(option, &job->for_as)
        if (skip_prefix(*option, "--isa="))
            add_argument(&job->cli.arena, &target->isa_names, skip_prefix(*option, "--isa="));
    return target_resolve(target, &job->cli.arena, &diag);
}

static void put_first(struct arena *arena, string_list *list, const char *option)
{
    const string_list rest = *list;
    *list = (string_list){0};
    add_argument(arena, list, option);
    add_arguments(arena, list, &rest);
}

void separate_device_options(struct job *job)
{
    struct arena *arena = &job->cli.arena;
    add_arguments(arena, &job->for_device, &job->for_as);
    if (!resolve(job, &job->target)) {
        job->target.isas.count = 0;
        return;
    }
    VECTOR_EACH(isa, &job->target.isas)
        if ((*isa)->model == PIM_ISSUED)
            return;
    const char *option = arena_printf(arena, "--isa=%s", pim_builtin_isas[0]->name);
    put_first(arena, &job->for_as, option);
    put_first(arena, &job->for_opt, option);
}

/* A pipe can be read only once, so the tools are given a copy. */
static bool read_assembly(struct unit *unit, struct file *file)
{
    struct job *job = unit->job;
    struct diagnostics diag = unheard(job);
    if (!file_read(&job->cli.arena, unit->assembly, file, &diag))
        return false;
    const char *copy = is_regular_file(unit->assembly) ? NULL : scratch_file(job, ".s");
    if (copy && file_write(copy, file->bytes, file->length, &job->cli.diag))
        unit->assembly = copy;
    return true;
}

bool is_for_device(struct unit *unit)
{
    struct job *job = unit->job;
    struct diagnostics diag = unheard(job);
    struct assemble_options options = {.target = &job->target};
    struct file file;
    if (unit->input->kind == INPUT_SOURCE || !job->target.isas.count || !read_assembly(unit, &file))
        return false;
    for (size_t i = 0; i < job->for_as.count; i++) {
        const char *directory = skip_prefix(job->for_as.items[i], "-I");
        if (directory && !*directory && i + 1 < job->for_as.count)
            directory = job->for_as.items[++i];
        if (directory)
            add_argument(&job->cli.arena, &options.include_directories, directory);
    }
    const struct pim_isa *isa = NULL;
    return device_isa_of(&job->cli.arena, &options, &file, &isa, &diag) && isa;
}
