/* Errors come from three steps: parsing PIM instructions, GNU as, and filling in
   the records. They are gathered here and sorted into the order of the source. */

#include "config.h"

#include "libasm/job.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ERRORS = 1000 }; /* one mistake in a .rept can make millions */

uint32_t job_root_line(struct position position)
{
    return position.unit->index ? position.unit->root_line : position.statement->line;
}

/* What has no place sorts last. */
struct message *job_add_message(struct job *job, struct position position)
{
    const struct message message = {position.unit ? job_root_line(position) : UINT32_MAX,
                                    position.unit ? position.statement->line : 0,
                                    job->messages.count,
                                    {.tool = job->diag->tool, .text.arena = job->arena}};
    VECTOR_PUSH(job->arena, &job->messages, message);
    return &job->messages.items[message.serial];
}

/* Counts the commas and bars in LENGTH bytes, stopping after MOST; *END is then past the last. */
static size_t count_separators(const char *text, size_t length, size_t most, size_t *end)
{
    size_t count = 0;
    *end = 0;
    for (size_t i = 0; i < length && count < most; i++) {
        if (text[i] == ',' || text[i] == '|') {
            count++;
            *end = i + 1;
        }
    }
    return count;
}

/* A long instruction needs a caret in a macro too. If the body has as many separators as
   its expansion, COLUMN in the one is taken to the same atom and operand in the other. */
size_t job_column_in_body(struct job *job, const struct instance *instance, size_t column)
{
    const struct statement *statement = instance->position.statement;
    const size_t length = statement->end - statement->start;
    const char *expansion = instance->expansion;
    const char *body = arena_strndup(
        job->arena, source_text(job->arena, &instance->position.unit->source, statement), length);
    size_t from = 0, to = 0;
    if (column > strlen(expansion) ||
        count_separators(expansion, strlen(expansion), SIZE_MAX, &from) !=
            count_separators(body, length, SIZE_MAX, &to))
        return 0;
    count_separators(body, length, count_separators(expansion, column, SIZE_MAX, &from), &to);
    to += strspn(body + to, " \t");
    if ((!from || expansion[from - 1] == '|') && column > from + strspn(expansion + from, " ")) {
        const size_t mnemonic = strcspn(body + to, " \t");
        to += mnemonic + strspn(body + to + mnemonic, " \t");
    }
    return to + (body[to] == '[' && column && expansion[column - 1] == '[');
}

static void report_instance(struct job *job, struct diagnostics *diag, enum severity severity,
                            const struct instance *instance, size_t column, const char *text)
{
    if (!instance || !instance->position.unit) {
        diag_report(diag, severity, (struct place){0}, "%s", text);
        return;
    }
    const struct statement *statement = instance->position.statement;
    if (instance->expansion)
        column = job->device ? job_column_in_body(job, instance, column) : 0;
    struct place place = source_place(&instance->position.unit->source, statement,
                                      column <= statement->end - statement->start ? column : 0);
    diag_report(diag, severity, place, "%s", text);
    if (instance->expansion) {
        place.line_text = NULL;
        diag_report(diag, SEVERITY_NOTE, place, "it expands to '%s'", instance->expansion);
    }
    if (instance->use && instance->use != statement)
        diag_report(diag, SEVERITY_NOTE,
                    source_place(&job->units.items[0]->source, instance->use, 0),
                    "reached from here");
}

bool job_has_given_up(const struct job *job)
{
    return job->error_count > MAX_ERRORS;
}

void job_error(struct job *job, const struct instance *instance, size_t column, const char *format,
               ...)
{
    job->failed = true;
    job->error_count++;
    if (job_has_given_up(job))
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(job->arena, format, arguments);
    va_end(arguments);

    const struct position position = instance ? instance->position : (struct position){0};
    struct message *message = job_add_message(job, position);
    if (position.unit && instance->use)
        message->root_line = instance->use->line;
    report_instance(job, &message->text, SEVERITY_ERROR, instance, column, text);
}

void job_note(struct job *job, const struct instance *instance, size_t column, const char *text)
{
    if (!job_has_given_up(job))
        report_instance(job, &job->messages.items[job->messages.count - 1].text, SEVERITY_NOTE,
                        instance, column, text);
}

static int compare_messages(const void *left, const void *right)
{
    const struct message *a = left, *b = right;
    if (a->root_line != b->root_line)
        return a->root_line < b->root_line ? -1 : 1;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return a->serial < b->serial ? -1 : a->serial > b->serial;
}

bool job_finish(struct job *job)
{
    if (job->messages.count)
        qsort(job->messages.items, job->messages.count, sizeof(struct message), compare_messages);
    VECTOR_EACH(message, &job->messages) {
        text_append(&job->diag->text, message->text.text.bytes, message->text.text.length);
        job->diag->errors += message->text.errors;
    }
    if (job_has_given_up(job))
        diag_error(job->diag, "there are more than %d errors; the rest are not shown", MAX_ERRORS);
    return !job->failed;
}
