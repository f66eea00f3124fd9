/* The use of a macro, or a repeated block, can give way to the instructions that
   it made only if it made nothing else: no label, no data and no new value for a
   symbol. That is decided from the text of the bodies. */

#include "config.h"

#include "opt/pack/program.h"

#include <string.h>
#include <strings.h>

enum { DEEPEST_USE = 32 };

/* The macros whose bodies are being looked at, so that one may use itself. */
struct search {
    const struct source *source;
    size_t open[DEEPEST_USE], depth;
};

size_t construct_end(const struct source *source, size_t first)
{
    size_t depth = 0;
    for (size_t i = first; i < source->statements.count; i++) {
        const enum directive directive = source->statements.items[i].directive;
        depth += directive == DIRECTIVE_MACRO || directive == DIRECTIVE_REPEAT;
        if (!depth || (directive == DIRECTIVE_END_BODY && !--depth))
            return i;
    }
    return first;
}

static bool only_steers(const struct source *source, const struct statement *statement)
{
    static const char *const names[] = {".else", ".elseif", ".endif", ".exitm", ".err", ".error"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (source_is_named(source, statement, names[i]))
            return true;
    return statement->directive == DIRECTIVE_IF || statement->directive == DIRECTIVE_REPEAT ||
           statement->directive == DIRECTIVE_END_BODY;
}

static bool defines(const struct source *source, const struct statement *definition,
                    const struct statement *use)
{
    const char *at = source->file.bytes + definition->start + definition->name_length, *name = NULL;
    size_t length = 0;
    return source_next_word(&at, &name, &length) && length == use->name_length &&
           strncasecmp(source->file.bytes + use->start, name, length) == 0;
}

/* A quoted argument or default with a ';' in it can put any statement into a body. */
static bool hides_statements(const struct source *source, const struct statement *statement)
{
    const bool has_arguments = statement->kind == STATEMENT_HOST ||
                               statement->directive == DIRECTIVE_REPEAT ||
                               statement->directive == DIRECTIVE_MACRO;
    return has_arguments &&
           memchr(source->file.bytes + statement->start, ';', statement->end - statement->start);
}

static bool are_plain(struct search *search, size_t first, size_t last);

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_USE
static bool is_plain_body(struct search *search, size_t definition)
{
    for (size_t i = 0; i < search->depth; i++)
        if (search->open[i] == definition)
            return true;
    if (search->depth == DEEPEST_USE)
        return false;
    search->open[search->depth++] = definition;
    const bool is_plain =
        are_plain(search, definition + 1, construct_end(search->source, definition));
    search->depth--;
    return is_plain;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool is_plain_use(struct search *search, const struct statement *use)
{
    const struct source *source = search->source;
    bool is_defined = false;
    for (size_t i = 0; i < source->statements.count; i++) {
        if (source->statements.items[i].directive != DIRECTIVE_MACRO ||
            !defines(source, &source->statements.items[i], use))
            continue;
        if (hides_statements(source, &source->statements.items[i]) || !is_plain_body(search, i))
            return false;
        is_defined = true;
    }
    return is_defined;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool are_plain(struct search *search, size_t first, size_t last)
{
    for (size_t i = first; i <= last; i++) {
        const struct statement *statement = &search->source->statements.items[i];
        if (statement->kind == STATEMENT_LABEL || hides_statements(search->source, statement) ||
            (statement->kind == STATEMENT_DIRECTIVE && !only_steers(search->source, statement)) ||
            (statement->kind == STATEMENT_HOST && !is_plain_use(search, statement)))
            return false;
    }
    return true;
}

bool construct_is_plain(const struct source *source, size_t first)
{
    return are_plain(&(struct search){source}, first, construct_end(source, first));
}
