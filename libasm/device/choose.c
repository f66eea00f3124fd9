/* Which ISA a source is for. A ".isa NAME" in any of its files decides, so that
   one command line can serve sources of both kinds. Without one, the source is a
   device's if the options chose only launched ISAs. */

#include "config.h"

#include "libasm/device/steps.h"

#include <string.h>
#include <strings.h>

static const struct pim_isa *find_isa(const struct target *target, const char *name,
                                      struct suggestion *suggestion)
{
    VECTOR_EACH(isa, &target->isas) {
        if (strcasecmp((*isa)->name, name) == 0)
            return *isa;
        suggestion_offer(suggestion, (*isa)->name);
    }
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++) {
        if (strcasecmp((*isa)->name, name) == 0)
            return *isa;
        suggestion_offer(suggestion, (*isa)->name);
    }
    return NULL;
}

static bool read_directive(struct job *job, const struct source *source,
                           const struct statement *statement, const struct pim_isa **named)
{
    const char *operands = source_operands(job->arena, source, statement);
    const char *name = *operands == '"' ? source_unquote(job->arena, operands) : operands;
    const struct place place =
        source_place(source, statement, statement->end - statement->start - strlen(operands));
    struct suggestion suggestion = {.word = name};
    const struct pim_isa *isa = find_isa(job->options->target, name, &suggestion);
    if (!*name)
        return diag_error_at(job->diag, place, ".isa takes the name of an instruction set");
    if (!isa)
        return diag_error_at(job->diag, place, "unknown instruction set '%s'%s", name,
                             suggestion.best[0] ? suggestion_advice(job->arena, &suggestion)
                                                : "; give its description with --isa=FILE");
    if (*named && *named != isa)
        return diag_error_at(job->diag, place, "this source is already for %s", (*named)->name);
    *named = isa;
    return true;
}

static bool read_directives(struct job *job, const struct pim_isa **named)
{
    VECTOR_EACH(unit, &job->units)
        VECTOR_EACH(statement, &(*unit)->source.statements)
            if (statement->directive == DIRECTIVE_ISA &&
                !read_directive(job, &(*unit)->source, statement, named))
                return false;
    return true;
}

/* Keeps, of the options' ISAs, those that go with NAMED, or all issued ones if it is NULL. */
static void narrow_target(struct job *job, const struct pim_isa *named)
{
    const struct target *given = job->options->target;
    struct assemble_options *options = ARENA_NEW(job->arena, struct assemble_options, 1);
    struct target *target = ARENA_NEW(job->arena, struct target, 1);
    *target = *given;
    memset(&target->isas, 0, sizeof target->isas);
    if (named)
        VECTOR_PUSH(job->arena, &target->isas, named);
    VECTOR_EACH(isa, &given->isas)
        if (*isa != named && (*isa)->model == PIM_ISSUED && (!named || named->model == PIM_ISSUED))
            VECTOR_PUSH(job->arena, &target->isas, *isa);
    *options = *job->options;
    options->target = target;
    job->options = options;
    VECTOR_EACH(unit, &job->units)
        source_classify(&(*unit)->source, target);
}

bool job_choose_isa(struct job *job)
{
    const struct target *target = job->options->target;
    const struct pim_isa *named = NULL;
    if (job->names_isa && !read_directives(job, &named))
        return false;
    size_t launched = 0;
    VECTOR_EACH(isa, &target->isas)
        launched += (*isa)->model == PIM_LAUNCHED;
    if (!named && launched == target->isas.count) {
        if (launched > 1)
            return diag_error(job->diag,
                              "'%s' could be for %s or for %s; say which with a .isa directive",
                              job->units.items[0]->source.file.name, target->isas.items[0]->name,
                              target->isas.items[1]->name);
        named = target->isas.items[0];
    }
    if (named || launched)
        narrow_target(job, named);
    job->needs_copy |= job->names_isa;
    if (named && named->model == PIM_LAUNCHED) {
        job->device = ARENA_NEW(job->arena, struct device_job, 1);
        job->device->program.isa = named;
    }
    return true;
}
