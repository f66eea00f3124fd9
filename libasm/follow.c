/* Follows the statements in the order in which GNU as reaches them, keeping the
   things that a PIM instruction depends on: the syntax, the section and the frame.

   Sections are told apart only so that the linker can drop a function's records
   with it. Where a name is not known, the section counts as a new one. */

#include "config.h"

#include "libasm/job.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static uint32_t section_number(struct job *job, const char *key)
{
    void **slot = map_slot(&job->section_numbers, key, strlen(key));
    if (!*slot)
        *slot = (void *)(uintptr_t)++job->section_count;
    return (uint32_t)(uintptr_t)*slot;
}

void job_start_following(struct job *job)
{
    job->dialect = job->units.items[0]->source.initial;
    job->section_numbers.arena = job->scratch.arena = job->arena;
    job->sections.current = job->sections.previous = section_number(job, ".text");
}

bool job_text_varies(const struct job *job, struct position position)
{
    const struct statement *statement = position.statement;
    const char *text = position.unit->source.file.bytes + statement->start;
    const size_t length = statement->end - statement->start;
    return statement->in_body &&
           (job->has_altmacro || memchr(text, '\\', length) || memchr(text, '&', length));
}

static uint32_t named_section(struct job *job, struct position position)
{
    const struct statement *statement = position.statement;
    const struct source *source = &position.unit->source;
    if (statement->directive == DIRECTIVE_SECTION_NAME)
        return section_number(job, arena_strndup(job->arena, source->file.bytes + statement->start,
                                                 statement->name_length));
    if (job_text_varies(job, position))
        return ++job->section_count;
    const char *operands = source_operands(job->arena, source, statement);
    const char *name = *operands == '"'
                           ? source_unquote(job->arena, operands)
                           : arena_strndup(job->arena, operands, strcspn(operands, ", \t"));
    job->declares_stack |= strcmp(name, ".note.GNU-stack") == 0;
    const char *unique = strstr(operands + strlen(name), "unique");
    return section_number(job, unique ? arena_printf(job->arena, "%s %s", name, unique) : name);
}

/* Each has a frame of its own, but shares its section's number. */
static bool may_enter_subsection(struct job *job, struct position position)
{
    const enum directive directive = position.statement->directive;
    const char *operands = source_operands(job->arena, &position.unit->source, position.statement);
    const char *comma = strchr(operands, ',');
    if (directive == DIRECTIVE_PUSH_SECTION)
        return comma && isdigit((unsigned char)comma[1 + strspn(comma + 1, " \t")]);
    return directive == DIRECTIVE_SUBSECTION || (directive == DIRECTIVE_SECTION_NAME && *operands);
}

/* CFI outside a frame is an error, so any doubt loses the frame until the next one. */
static void follow_frame(struct job *job, struct position position)
{
    const struct statement *statement = position.statement;
    const char *text = position.unit->source.file.bytes + statement->start;
    if (statement->kind == STATEMENT_LABEL || (*text != '.' && *text != '\\'))
        return;
    if (directive_changes_section(statement->directive))
        job->has_subsections |= may_enter_subsection(job, position);
    const bool may_be_cfi = *text == '\\' || text[1] == '\\' || strncasecmp(text, ".cfi", 4) == 0;
    if (!may_be_cfi)
        return;
    if (strncasecmp(text, ".cfi_startproc", strlen(".cfi_startproc")) == 0)
        job->frame_section = job->sections.current;
    if (job->frame_section != job->sections.current || job_text_varies(job, position))
        job->frame_section = 0;
    else
        cfi_follow(job->arena, &job->frame, &position.unit->source, statement);
}

void job_follow(struct job *job, struct position position)
{
    const enum directive directive = position.statement->directive;
    const char first = position.unit->source.file.bytes[position.statement->start];
    job->batch_ended |=
        position.statement->kind == STATEMENT_DIRECTIVE || isdigit((unsigned char)first);
    source_follow_dialect(&position.unit->source, position.statement, &job->dialect);
    follow_frame(job, position);
    if (!directive_changes_section(directive))
        return;
    const struct section_pair old = job->sections;
    if (directive == DIRECTIVE_PUSH_SECTION)
        VECTOR_PUSH(job->arena, &job->section_stack, old);
    if (directive == DIRECTIVE_POP_SECTION) {
        if (job->section_stack.count)
            job->sections = job->section_stack.items[--job->section_stack.count];
        return;
    }
    job->sections.previous = old.current;
    if (directive == DIRECTIVE_PREVIOUS)
        job->sections.current = old.previous;
    else if (directive != DIRECTIVE_SUBSECTION)
        job->sections.current = named_section(job, position);
}
