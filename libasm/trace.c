/* There is no macro expander here. A first run of GNU as prints a line for each
   statement that it reaches, and each PIM mnemonic is a macro that prints its
   operands as they arrive:

       @pim UNIT STATEMENT
       @pim = MACRO-NUMBER MNEMONIC OPERANDS;
       @pim -        in a device's source, as a macro is entered
       @pim ?NAME    and after a statement that might be x86

   A site's size is fixed, so that run lays the code out just as the second will. */

#include "config.h"

#include "libasm/job.h"

#include <stdlib.h>
#include <string.h>

struct tracer {
    struct job *job;
    struct position position;
    const struct statement *use;
    bool awaits_operands; /* POSITION is a PIM statement whose macro has not printed yet */
    bool is_silent;       /* nothing has been printed since POSITION was reached */
};

static void reach_statement(struct tracer *tracer, const char *line)
{
    struct job *job = tracer->job;
    char *next = NULL;
    const size_t unit_index = strtoul(line, &next, 10), index = strtoul(next, NULL, 10);
    struct unit *unit = unit_index < job->units.count ? job->units.items[unit_index] : NULL;
    if (!unit || index >= unit->source.statements.count)
        return;
    struct statement *statement = &unit->source.statements.items[index];
    tracer->position = (struct position){unit, statement};
    statement->dialect = job->dialect;
    if (!unit_index && !statement->in_body)
        tracer->use = statement;
    job_follow(job, tracer->position);
    tracer->is_silent = true;
    if (job->device)
        device_check_directive(job, &(struct instance){tracer->position, tracer->use});

    const bool in_place = job_replaces_in_place(tracer->position);
    tracer->awaits_operands = statement->kind == STATEMENT_PIM && !in_place;
    if (statement->kind == STATEMENT_PIM && in_place)
        job_add_instance(job, (struct instance){tracer->position, tracer->use});
}

static void reach_mnemonic(struct tracer *tracer, const char *line, const char *end)
{
    struct job *job = tracer->job;
    char *text = NULL;
    struct instance instance = {tracer->position, tracer->use, .dispatched = true,
                                .macro_number = strtoull(line, &text, 10)};
    if (!tracer->position.unit || text >= end)
        return;
    /* The user's own text has the right columns. */
    const bool verbatim = tracer->awaits_operands && !job_text_varies(job, tracer->position);
    tracer->awaits_operands = false;
    if (!verbatim && end[-1] != ';') {
        job_error(job, &instance, 0, "an operand that a macro builds cannot hold a quoted name");
        instance.device = job->device ? device_blank_word(job) : NULL;
        VECTOR_PUSH(job->arena, &job->dispatches, job->instances.count);
        VECTOR_PUSH(job->arena, &job->instances, instance);
        return;
    }
    if (!verbatim)
        instance.expansion = arena_strndup(job->arena, text + 1, (size_t)(end - text - 2));
    job_add_instance(job, instance);
}

bool job_trace(struct job *job)
{
    if (!job_rewrite(job, true))
        return false;
    struct host_run run = {.input = job->units.items[0]->copy, .traces = true};
    if (!job_run_host(job, &run))
        return false;
    struct tracer tracer = {.job = job};
    for (const char *line = run.output.bytes, *end = NULL; (end = strchr(line, '\n'));
         line = end + 1) {
        const char *rest = skip_prefix(line, TRACE_MARK);
        if (!rest)
            continue;
        const bool was_silent = tracer.is_silent;
        tracer.is_silent = false;
        if (*rest == '=')
            reach_mnemonic(&tracer, rest + 1, end);
        else if (*rest == '?' && was_silent && tracer.position.statement->kind == STATEMENT_HOST)
            device_check_name(job, &(struct instance){tracer.position, tracer.use}, rest + 1);
        else if (*rest != '?' && *rest != '-')
            reach_statement(&tracer, rest);
    }
    if (job->device)
        device_check_trace(job, &run);
    return true;
}
