/* GNU as runs twice: to say which instructions it reaches, and to lay them out.
   Computed registers take one run more, and so does finding the directive behind
   data that cannot be converted. */

#include "config.h"

#include "libasm/device/steps.h"

void device_add_instance(struct job *job, struct instance instance)
{
    word_parse(job, &instance);
    if (instance.dispatched)
        VECTOR_PUSH(job->arena, &job->dispatches, job->instances.count);
    VECTOR_PUSH(job->arena, &job->instances, instance);
}

/* Afterwards RUN has an object only if that could be read into the program. */
static bool lay_out(struct job *job, struct host_run *run)
{
    if (!job_rewrite(job, false))
        return false;
    *run = (struct host_run){.input = job->units.items[0]->copy};
    if (!job_run_host(job, run))
        return false;
    struct device_object *object = &job->device->program.object;
    struct diagnostics unheard = {.tool = job->diag->tool, .text.arena = job->arena};
    if (run->object.bytes &&
        !device_read_plain(job->arena, job->units.items[0]->source.file.name, run->object.bytes,
                           run->object.length, object, run->status ? &unheard : job->diag)) {
        run->object.bytes = NULL;
        return run->status != 0;
    }
    return true;
}

static bool computes_registers(const struct job *job)
{
    VECTOR_EACH(instance, &job->instances)
        if (instance->device->numbers.count)
            return true;
    return false;
}

static bool lay_out_fully(struct job *job, struct host_run *run)
{
    if (!lay_out(job, run))
        return false;
    if (run->object.bytes && computes_registers(job) && fill_each(job, word_set_numbers) &&
        !lay_out(job, run))
        return false;
    if (!run->object.bytes || convert_is_possible(job))
        return true;
    job->device->marks_data = true;
    if (!lay_out(job, run))
        return false;
    if (run->object.bytes)
        convert_explain(job);
    return true;
}

static bool make_program(struct job *job, struct host_run *run)
{
    job->needs_copy = job->expands = true;
    job_choose_dialect(job, false);
    job_start_following(job);
    if (!job_trace(job) || !lay_out_fully(job, run))
        return false;
    job_report_host(job, run);
    if (run->object.bytes) {
        convert_data(job);
        if (!fill_each(job, fill_word) && !job->failed)
            job_error(job, NULL, 0,
                      "the host's assembler did not reach the same instructions twice");
    }
    if (!job->failed)
        convert_finish(job);
    return true;
}

bool device_assemble(struct job *job, struct assembly *assembly)
{
    const struct device_program *program = &job->device->program;
    struct host_run run = {0};
    if (!program->isa->elf_machine)
        return diag_error(job->diag, "%s can have no objects: its 'isa' statement lacks elf=NUMBER",
                          program->isa->name);
    job->has_hooks = false;
    if (!make_program(job, &run))
        return false;
    if (!job->failed)
        hazards_report(job);
    assembly->printed = run.output;
    return job_finish(job) &&
           device_write(job->arena, &program->object, &assembly->object, job->diag);
}

bool device_isa_of(struct arena *arena, const struct assemble_options *options,
                   const struct file *file, const struct pim_isa **isa, struct diagnostics *diag)
{
    struct job job = {.arena = arena, .options = options, .diag = diag};
    const bool ok = job_add_main(&job, file);
    *isa = job.device ? job.device->program.isa : NULL;
    return ok;
}

bool device_survey(struct arena *arena, const struct assemble_options *options,
                   const struct file *file, struct device_program *program,
                   struct diagnostics *diag)
{
    struct job job = {.arena = arena, .options = options, .diag = diag};
    struct host_run run = {0};
    if (!job_add_main(&job, file))
        return false;
    if (!job.device)
        return diag_error(diag, "'%s' is not for a launched instruction set", file->name);
    if (!make_program(&job, &run))
        return false;
    *program = job.device->program;
    return job_finish(&job);
}
