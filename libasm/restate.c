/* Reads the messages of GNU as and restates them in the form that all tools use. It gives
   only a file and a line, so the statement is looked up to add a column and the source's text. */

#include "config.h"

#include "libasm/job.h"

#include <ctype.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* One line from GNU as: "FILE:LINE: KIND: TEXT". */
struct host_line {
    struct place place;
    const char *text;
    enum severity severity;
};

/* A line's first instruction, or else its first statement, by "FILE:LINE" as markers give it. */
struct line_entry {
    struct position position;
    bool has_operand_values; /* GNU as computes some for a PIM instruction there */
    uint32_t value_column;   /* in POSITION, of the only one; else 0 */
    bool is_silenced;
    bool is_ambiguous; /* markers give this name to different lines */
};

static const char *line_key(struct job *job, struct place place)
{
    return arena_printf(job->arena, "%s:%u", place.file, place.line);
}

static struct line_entry *index_statement(struct job *job, struct position position)
{
    const struct place place = source_place(&position.unit->source, position.statement, 0);
    const char *key = line_key(job, place);
    void **slot = map_slot(&job->lines, key, strlen(key));
    struct line_entry *entry = *slot;
    if (!entry) {
        entry = *slot = ARENA_NEW(job->arena, struct line_entry, 1);
        entry->position = position;
    }
    const char *first =
        source_place(&entry->position.unit->source, entry->position.statement, 0).line_text;
    if (first != place.line_text)
        entry->is_ambiguous |= strncmp(first, place.line_text, strcspn(first, "\n") + 1) != 0;
    else if (entry->position.statement->kind == STATEMENT_LABEL)
        entry->position = position;
    return entry;
}

static void note_values(struct job *job, const struct instance *instance)
{
    struct line_entry *entry = index_statement(job, instance->position);
    entry->has_operand_values = true;
    if (instance->value_column && entry->position.statement == instance->position.statement)
        entry->value_column =
            instance->expansion
                ? (uint32_t)job_column_in_body(job, instance, instance->value_column)
                : instance->value_column;
}

void job_silence_host(struct job *job, struct position position)
{
    VECTOR_PUSH(job->arena, &job->silenced, position);
}

static const struct line_entry *find_line(struct job *job, struct place place)
{
    if (!place.line)
        return NULL;
    if (!job->lines.arena) {
        job->lines.arena = job->arena;
        VECTOR_EACH(unit, &job->units)
            VECTOR_EACH(statement, &(*unit)->source.statements)
                index_statement(job, (struct position){*unit, statement});
        VECTOR_EACH(instance, &job->instances)
            if (instance->expressions)
                note_values(job, instance);
        VECTOR_EACH(position, &job->silenced)
            index_statement(job, *position)->is_silenced = true;
    }
    const char *key = line_key(job, place);
    return map_get(&job->lines, key, strlen(key));
}

static bool read_host_line(struct job *job, const char *line, struct host_line *read)
{
    static const struct {
        const char *word;
        enum severity severity;
    } kinds[] = {{" Error: ", SEVERITY_ERROR},
                 {" Fatal error: ", SEVERITY_ERROR},
                 {" Warning: ", SEVERITY_WARNING},
                 {" Info: ", SEVERITY_NOTE}};
    line = arena_printf(job->arena, " %s", line);
    const char *kind = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *found = strstr(line, kinds[i].word);
        if (found && (!kind || found < kind)) {
            kind = found;
            *read = (struct host_line){.text = found + strlen(kinds[i].word),
                                       .severity = kinds[i].severity};
        }
    }
    const char *end = kind ? memrchr(line, ':', (size_t)(kind - line)) : NULL;
    if (!end)
        return kind != NULL;
    const char *digits = end;
    while (isdigit((unsigned char)digits[-1]))
        digits--;
    if (digits < end && digits[-1] == ':') {
        read->place.line = (uint32_t)strtoul(digits, NULL, 10);
        end = digits - 1;
    }
    read->place.file = arena_strndup(job->arena, line + 1, (size_t)(end - line - 1));
    VECTOR_EACH(unit, &job->units)
        if ((*unit)->copy && strcmp(read->place.file, (*unit)->copy) == 0)
            read->place = (struct place){(*unit)->source.file.name};
    return true;
}

static const char *find_word(const char *text, const char *wanted)
{
    const char *word = NULL;
    for (size_t length = 0; source_next_word(&text, &word, &length);)
        if (length == strlen(wanted) && memcmp(word, wanted, length) == 0)
            return word;
    return NULL;
}

/* GNU as gives no line for a "1f" that no "1:" follows: the first use after the last label. */
static bool report_missing_label(struct job *job, const char *text)
{
    const char *number = skip_prefix(text, "local label `\"");
    if (!number)
        return false;
    const int digits = (int)strcspn(number, "\"");
    const char *use = arena_printf(job->arena, "%.*sf", digits, number);
    struct instance user = {0};
    size_t column = 0;
    VECTOR_EACH(unit, &job->units) {
        VECTOR_EACH(statement, &(*unit)->source.statements) {
            const char *own =
                arena_strndup(job->arena, source_text(job->arena, &(*unit)->source, statement),
                              statement->end - statement->start);
            const char *word = find_word(own, use);
            if (statement->kind == STATEMENT_LABEL && statement->name_length == (uint32_t)digits &&
                strncmp(own, number, (size_t)digits) == 0) {
                user.position.unit = NULL;
            } else if (word && !user.position.unit) {
                user.position = (struct position){*unit, statement};
                column = (size_t)(word - own);
            }
        }
        if (user.position.unit) {
            job_error(job, &user, column, "no label '%.*s:' follows '%s'", digits, number, use);
            return true;
        }
    }
    return false;
}

/* GNU as has put the word in lower case; the line shows how the user wrote it. */
static void suggest_mnemonic(struct job *job, struct host_line *line)
{
    const char *word = skip_prefix(line->text, "no such instruction: `");
    if (!word)
        word = skip_prefix(line->text, "invalid character '_' in mnemonic") && line->place.line_text
                   ? line->place.line_text + line->place.column - 1
                   : "";
    size_t length = 0;
    while (source_is_name_byte(word[length]))
        length++;
    const char *nearest = length ? job_nearest_mnemonic(job, word, length) : NULL;
    const char *text = line->place.line_text, *written = NULL;
    if (nearest && text)
        written = strcasestr(arena_strndup(job->arena, text, strcspn(text, "\n")),
                             arena_strndup(job->arena, word, length));
    if (written)
        line->place.column = (uint32_t)(strcspn(text, "\n") - strlen(written)) + 1;
    else
        line->place.column = 0;
    if (nearest && strlen(nearest) == length && strncasecmp(nearest, word, length) == 0)
        line->text = "a PIM instruction takes no prefix";
    else if (nearest)
        line->text = arena_printf(job->arena, "unknown instruction '%.*s'; did you mean '%s'?",
                                  (int)length, written ? written : word, nearest);
}

/* GNU as does not say which operand it means: the only expression, or else the first. */
static size_t operand_column(struct job *job, const struct line_entry *entry)
{
    const struct statement *statement = entry->position.statement;
    const char *operands = source_operands(job->arena, &entry->position.unit->source, statement);
    if (entry->value_column || !*operands)
        return entry->value_column;
    return statement->end - statement->start - strlen(operands);
}

static bool loses_value(const char *warning)
{
    return strstr(warning, " truncated to ") || strstr(warning, "division by zero");
}

static void report_host_line(struct job *job, struct host_line line)
{
    if (report_missing_label(job, line.text))
        return;
    const struct line_entry *entry = find_line(job, line.place);
    const struct position position = entry ? entry->position : (struct position){0};
    if (entry && !entry->is_ambiguous)
        line.place = source_place(
            &position.unit->source, position.statement,
            job->device && line.severity != SEVERITY_NOTE ? operand_column(job, entry) : 0);
    if (!job->device)
        suggest_mnemonic(job, &line);
    /* GNU as only warns when it cuts a number or divides by zero. */
    if (line.severity == SEVERITY_WARNING &&
        ((entry && entry->has_operand_values) || (job->device && loses_value(line.text))))
        line.severity = SEVERITY_ERROR;
    job->failed |= line.severity == SEVERITY_ERROR;
    job->error_count += line.severity == SEVERITY_ERROR;
    if (job_has_given_up(job))
        return;

    const bool continues = line.severity == SEVERITY_NOTE && job->messages.count;
    struct message *message =
        continues ? &job->messages.items[job->messages.count - 1] : job_add_message(job, position);
    if (continues && entry)
        message->root_line = job_root_line(position);
    diag_report(&message->text, line.severity, line.place, "%s", line.text);
}

void job_report_host(struct job *job, const struct host_run *run)
{
    const bool failed_before = job->failed;
    size_t own_notes = 0; /* our two macros are of no interest */
    bool is_silenced = false;
    const char *previous = "";
    job->failed = false;
    for (const char *at = run->errors.bytes; *at && !job_has_given_up(job);
         at += strspn(at, "\n")) {
        const char *text = arena_strndup(job->arena, at, strcspn(at, "\n"));
        at += strlen(text);
        /* A site is several statements, which may all fail alike; and a bad object is no news. */
        if (strcmp(text, previous) == 0 ||
            ((job->failed || is_silenced) && strstr(text, run->object_path)))
            continue;
        previous = text;
        struct host_line line;
        if (read_host_line(job, text, &line)) {
            if (line.place.file && strcmp(line.place.file, MACRO_FILE) == 0)
                own_notes = 2;
            if (line.severity != SEVERITY_NOTE) {
                const struct line_entry *entry = find_line(job, line.place);
                is_silenced = entry && entry->is_silenced;
            }
            if (own_notes && line.severity == SEVERITY_NOTE)
                own_notes--;
            else if (!is_silenced)
                report_host_line(job, line);
        } else if (!has_suffix(text, "Assembler messages:") &&
                   !has_suffix(text, "generating bad object file")) {
            text_printf(&job_add_message(job, (struct position){0})->text.text, "%s\n", text);
        }
    }
    job->failed |= job_has_given_up(job);
    if (!job->failed && !job->silenced.count && (run->status || !run->object.bytes))
        job_error(job, NULL, 0, "the host's assembler made no object (%s)%s",
                  process_describe(job->arena, run->status),
                  run->status == 128 + SIGSEGV ? "; is an expression nested too deeply?" : "");
    job->failed |= failed_before;
}
