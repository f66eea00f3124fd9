/* One pass over the text finds where each statement starts and ends. A statement
   ends at a newline, a ';' or a '#' that is outside every string, character
   constant and block comment, unless it is an instruction whose line ends in "||".
   The text itself is never changed. */

#include "config.h"

#include "libasm/source.h"

#include "support/character.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What most bytes are, by which the lexer passes them without further thought. */
enum { BYTE_OF_NAME = 1, BYTE_OF_OPERAND = 2 };

struct lexer {
    struct arena *arena;
    const struct target *target;
    struct source *source;
    struct diagnostics *diag;
    const char *at, *end, *line_start;
    uint32_t line;
    size_t depth; /* of bodies */
    uint8_t classes[256];
    uint16_t directive_lengths[256]; /* by first byte, a bit for each length in the table below */
};

static const struct {
    const char *name;
    enum directive directive;
} directives[] = {
    {"align", DIRECTIVE_ALIGN},
    {"altmacro", DIRECTIVE_ALTMACRO},
    {"att_syntax", DIRECTIVE_ATT_SYNTAX},
    {"balign", DIRECTIVE_ALIGN},
    {"balignl", DIRECTIVE_ALIGN},
    {"balignw", DIRECTIVE_ALIGN},
    {"bss", DIRECTIVE_SECTION_NAME},
    {"data", DIRECTIVE_SECTION_NAME},
    {"end", DIRECTIVE_END},
    {"endm", DIRECTIVE_END_BODY},
    {"endr", DIRECTIVE_END_BODY},
    {"file", DIRECTIVE_FILE},
    {"include", DIRECTIVE_INCLUDE},
    {"intel_syntax", DIRECTIVE_INTEL_SYNTAX},
    {"irep", DIRECTIVE_REPEAT},
    {"irepc", DIRECTIVE_REPEAT},
    {"irp", DIRECTIVE_REPEAT},
    {"irpc", DIRECTIVE_REPEAT},
    {"isa", DIRECTIVE_ISA},
    {"macro", DIRECTIVE_MACRO},
    {"p2align", DIRECTIVE_ALIGN},
    {"p2alignl", DIRECTIVE_ALIGN},
    {"p2alignw", DIRECTIVE_ALIGN},
    {"popsection", DIRECTIVE_POP_SECTION},
    {"previous", DIRECTIVE_PREVIOUS},
    {"pushsection", DIRECTIVE_PUSH_SECTION},
    {"rep", DIRECTIVE_REPEAT},
    {"rept", DIRECTIVE_REPEAT},
    {"sect", DIRECTIVE_SECTION},
    {"section", DIRECTIVE_SECTION},
    {"subsection", DIRECTIVE_SUBSECTION},
    {"text", DIRECTIVE_SECTION_NAME},
};

static void fill_tables(struct lexer *lexer)
{
    for (int code = '!'; code <= '~'; code++)
        lexer->classes[code] = (source_is_name_byte((char)code) ? BYTE_OF_NAME : 0) |
                               (strchr("\"#%'/;", code) ? 0 : BYTE_OF_OPERAND);
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        lexer->directive_lengths[(unsigned char)directives[i].name[0]] |=
            (uint16_t)(1U << strlen(directives[i].name));
}

static const char *skip_class(const struct lexer *lexer, const char *at, unsigned class)
{
    while (lexer->classes[(unsigned char)*at] & class)
        at++;
    return at;
}

static enum directive find_directive(const struct lexer *lexer, const char *name, size_t length)
{
    const int first = tolower((unsigned char)*name);
    if (first == 'i' && tolower((unsigned char)name[1]) == 'f')
        return DIRECTIVE_IF;
    if (length >= 16 || !(lexer->directive_lengths[first] >> length & 1))
        return DIRECTIVE_OTHER;
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (directives[i].name[0] == first && strncasecmp(directives[i].name, name, length) == 0 &&
            !directives[i].name[length])
            return directives[i].directive;
    return DIRECTIVE_OTHER;
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\f';
}

static bool opens_comment(const char *at)
{
    return at[0] == '/' && at[1] == '*';
}

/* Passes a string or a character constant, but never the end of its line. */
static const char *skip_quoted(const char *at)
{
    const char quote = *at++;
    while (*at && *at != '\n' && !(quote == '"' && *at == quote)) {
        at += at[0] == '\\' && at[1] && at[1] != '\n' ? 2 : 1;
        if (quote == '\'')
            break;
    }
    return at + (*at == quote);
}

static void start_line(struct lexer *lexer, const char *start)
{
    lexer->line++;
    lexer->line_start = start;
}

static void skip_comment(struct lexer *lexer)
{
    const char *at = lexer->at + 2;
    for (; at < lexer->end && !(at[0] == '*' && at[1] == '/'); at++)
        if (*at == '\n')
            start_line(lexer, at + 1);
    lexer->at = at < lexer->end ? at + 2 : at;
}

static const struct line_marker *marker_before(const struct source *source, uint32_t line)
{
    size_t low = 0, high = source->markers.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (source->markers.items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &source->markers.items[low - 1] : NULL;
}

static struct place as_marked(const struct source *source, struct place place)
{
    const struct line_marker *marker = marker_before(source, place.line);
    if (marker && marker->name) {
        place.file = marker->name;
        place.line = marker->next_line + (place.line - marker->line - 1);
    }
    return place;
}

/* Bytes that an editor hides or shows as others, and that GNU as drops or puts into a name. */
static inline size_t stray_length(const char *at)
{
    const unsigned char code = (unsigned char)*at;
    if (code < ' ' || code == 0x7f)
        return !is_blank(*at) && *at != '\n';
    return code >= 0x80 && lookalike_at(at) ? character_at(at).length : 0;
}

/* Reports only the first of a line, so that a binary file makes few errors. */
static void skip_stray(struct lexer *lexer)
{
    struct text bytes = {.arena = lexer->arena};
    const size_t length = stray_length(lexer->at);
    for (size_t i = 0; i < length; i++)
        text_printf(&bytes, " 0x%02x", (unsigned char)lexer->at[i]);
    const struct place place = {lexer->source->file.name, lexer->line,
                                (uint32_t)(lexer->at - lexer->line_start) + 1,
                                lookalike_at(lexer->at) ? lexer->line_start : NULL};
    diag_report(lexer->diag, SEVERITY_ERROR, as_marked(lexer->source, place), "stray byte%s%s",
                plural(length), bytes.bytes);
    lexer->at = *lexer->at ? rawmemchr(lexer->at, '\n') : lexer->end;
}

/* In a body a name may hold a macro's parameters: \name, \@ and \(). */
static const char *skip_name(const struct lexer *lexer, const char *at)
{
    if (*at == '"')
        return skip_quoted(at);
    for (;;) {
        at = skip_class(lexer, at, BYTE_OF_NAME);
        if (source_is_name_byte(*at) && !stray_length(at))
            at += (unsigned char)*at < 0x80 ? 1 : character_at(at).length;
        else if (*at == '\\')
            at += at[1] == '@' ? 2 : skip_prefix(at, "\\()") ? 3 : 1;
        else
            return at;
    }
}

/* Moves to the statement's terminator, and returns the end of its last token. */
static const char *skip_operands(struct lexer *lexer, bool may_continue, bool *has_register)
{
    const char *const first = lexer->at, *last = first;
    for (const char *at = last; at < lexer->end; at = lexer->at) {
        lexer->at = skip_class(lexer, at, BYTE_OF_OPERAND);
        if (lexer->at > at)
            last = at = lexer->at;
        const bool continues =
            may_continue && last - first >= 2 && last[-1] == '|' && last[-2] == '|';
        if (*at == ';' || ((*at == '\n' || *at == '#') && !continues))
            break;
        if (*at == '\n' || *at == '#') {
            lexer->at = rawmemchr(at, '\n');
            start_line(lexer, ++lexer->at);
        } else if (is_blank(*at)) {
            lexer->at++;
        } else if (opens_comment(at)) {
            skip_comment(lexer);
        } else if (stray_length(at)) {
            skip_stray(lexer);
        } else {
            /* Straight after a value, '%' takes a remainder. */
            if (*at == '%' && (isalpha((unsigned char)at[1]) || at[1] == '\\'))
                *has_register |=
                    at == lexer->line_start || (!source_is_name_byte(at[-1]) && at[-1] != ')');
            last = lexer->at =
                *at == '"' || *at == '\'' ? skip_quoted(at) : at + character_at(at).length;
        }
    }
    return last;
}

static enum statement_kind instruction_kind(const struct target *target, const char *name,
                                            size_t length)
{
    VECTOR_EACH(isa, &target->isas)
        if (pim_is_mnemonic(*isa, name, length))
            return STATEMENT_PIM;
    return STATEMENT_HOST;
}

static void read_statement(struct lexer *lexer)
{
    struct source *source = lexer->source;
    const char *name = lexer->at, *next = lexer->at = skip_name(lexer, name);
    struct statement statement = {.line = lexer->line,
                                  .start = (size_t)(name - source->file.bytes),
                                  .name_length = (uint32_t)(next - name),
                                  .in_body = lexer->depth > 0};
    while (is_blank(*next))
        next++;
    if (*next == ':' && statement.name_length) {
        statement.kind = STATEMENT_LABEL;
        lexer->at = next + 1;
        statement.end = (size_t)(lexer->at - source->file.bytes);
    } else {
        statement.kind = *next == '=' || *name == '.'
                             ? STATEMENT_DIRECTIVE
                             : instruction_kind(lexer->target, name, statement.name_length);
        if (*name == '.' && *next != '=')
            statement.directive = find_directive(lexer, name + 1, statement.name_length - 1);
        bool has_register = false;
        const char *end =
            skip_operands(lexer, statement.kind != STATEMENT_DIRECTIVE, &has_register);
        statement.end = (size_t)(end - source->file.bytes);
        if (statement.kind != STATEMENT_DIRECTIVE || statement.directive == DIRECTIVE_REPEAT)
            source->has_percent_register |= has_register;
    }
    source->has_pim |= statement.kind == STATEMENT_PIM;
    if (statement.directive == DIRECTIVE_MACRO || statement.directive == DIRECTIVE_REPEAT)
        lexer->depth++;
    else if (statement.directive == DIRECTIVE_END_BODY && lexer->depth)
        lexer->depth--;
    VECTOR_PUSH(lexer->arena, &source->statements, statement);
}

static void read_line_comment(struct lexer *lexer)
{
    const char *start = lexer->at, *number = start + 1 + strspn(start + 1, " \t");
    lexer->at = rawmemchr(start, '\n');
    if (start != lexer->line_start || *start != '#' || !isdigit((unsigned char)*number))
        return;
    char *quote = NULL;
    const unsigned long next_line = strtoul(number, &quote, 10);
    quote += strspn(quote, " \t");
    if (*quote != '"')
        return;
    const char *name = source_unquote(lexer->arena, quote);
    const char *bytes = lexer->source->file.bytes;
    VECTOR_PUSH(lexer->arena, &lexer->source->markers,
                {lexer->line, (size_t)(start - bytes), (size_t)(lexer->at - bytes),
                 *name ? name : NULL, *name ? (uint32_t)next_line : lexer->line + 1});
}

bool source_read(struct arena *arena, const struct target *target, const struct file *file,
                 struct source *source, struct diagnostics *diag)
{
    *source = (struct source){.file = *file};
    /* Nearly always enough: what stays unused costs nothing, and growing would copy. */
    source->statements.capacity = file->length / 12 + 1;
    source->statements.items = ARENA_NEW(arena, struct statement, source->statements.capacity);
    const size_t errors = diag->errors;
    struct lexer lexer = {
        arena, target, source, diag, file->bytes, file->bytes + file->length, file->bytes, 1};
    fill_tables(&lexer);
    while (lexer.at < lexer.end) {
        const char byte = *lexer.at;
        if (byte == '\n')
            start_line(&lexer, ++lexer.at);
        else if (is_blank(byte) || byte == ';')
            lexer.at++;
        else if (opens_comment(lexer.at))
            skip_comment(&lexer);
        else if (byte == '#' || byte == '/')
            read_line_comment(&lexer);
        else if (stray_length(lexer.at))
            skip_stray(&lexer);
        else
            read_statement(&lexer);
    }
    source_set_dialects(source, (struct dialect){PIM_SYNTAX_ATT, true});
    return diag->errors == errors;
}

void source_classify(struct source *source, const struct target *target)
{
    source->has_pim = false;
    VECTOR_EACH(statement, &source->statements) {
        if (statement->kind == STATEMENT_HOST || statement->kind == STATEMENT_PIM)
            statement->kind = instruction_kind(target, source->file.bytes + statement->start,
                                               statement->name_length);
        source->has_pim |= statement->kind == STATEMENT_PIM;
    }
}

void source_follow_dialect(const struct source *source, const struct statement *statement,
                           struct dialect *dialect)
{
    if (statement->directive != DIRECTIVE_ATT_SYNTAX &&
        statement->directive != DIRECTIVE_INTEL_SYNTAX)
        return;
    dialect->syntax =
        statement->directive == DIRECTIVE_ATT_SYNTAX ? PIM_SYNTAX_ATT : PIM_SYNTAX_INTEL;
    dialect->prefixed = !memmem(source->file.bytes + statement->start,
                                statement->end - statement->start, "noprefix", strlen("noprefix"));
}

void source_set_dialects(struct source *source, struct dialect initial)
{
    struct dialect dialect = source->initial = initial;
    VECTOR_EACH(statement, &source->statements) {
        statement->dialect = dialect;
        if (!statement->in_body)
            source_follow_dialect(source, statement, &dialect);
    }
}

const char *source_text(struct arena *arena, const struct source *source,
                        const struct statement *statement)
{
    const char *text = source->file.bytes + statement->start;
    const size_t length = statement->end - statement->start;
    if (!memchr(text, '/', length) && !memchr(text, '\n', length))
        return text;
    char *copy = arena_strndup(arena, text, length);
    for (char *at = copy; *at;) {
        const char *close = opens_comment(at) ? strstr(at + 2, "*/") : NULL;
        if (close)
            memset(at, ' ', (size_t)(close + 2 - at));
        close = *at == '#' ? memchr(at, '\n', length - (size_t)(at - copy)) : NULL;
        if (close)
            memset(at, ' ', (size_t)(close - at));
        if (*at == '\n')
            *at = ' ';
        at += *at == '"' || *at == '\'' ? skip_quoted(at) - at : 1;
    }
    return copy;
}

bool source_is_named(const struct source *source, const struct statement *statement,
                     const char *name)
{
    return statement->kind != STATEMENT_LABEL && statement->name_length == strlen(name) &&
           strncasecmp(source->file.bytes + statement->start, name, statement->name_length) == 0;
}

const char *source_operands(struct arena *arena, const struct source *source,
                            const struct statement *statement)
{
    const char *text = source_text(arena, source, statement);
    const char *const end = text + (statement->end - statement->start);
    for (text += statement->name_length; text < end && is_blank(*text);)
        text++;
    return arena_strndup(arena, text, (size_t)(end - text));
}

struct place source_place(const struct source *source, const struct statement *statement,
                          size_t offset)
{
    const char *bytes = source->file.bytes, *byte = bytes + statement->start + offset;
    const char *newline = memrchr(bytes, '\n', (size_t)(byte - bytes));
    struct place place = {source->file.name, statement->line, 0, newline ? newline + 1 : bytes};
    place.column = (uint32_t)(byte - place.line_text) + 1;
    for (const char *at = bytes + statement->start; at < byte; at++)
        place.line += *at == '\n';
    return as_marked(source, place);
}

bool source_next_word(const char **at, const char **word, size_t *length)
{
    while (**at && **at != '"' && !source_is_name_byte(**at))
        *at = **at == '\'' ? skip_quoted(*at) : *at + 1;
    *word = *at;
    if (**at == '"')
        *at = skip_quoted(*at);
    else
        while (source_is_name_byte(**at))
            ++*at;
    *length = (size_t)(*at - *word);
    return *length > 0;
}

const char *source_unquote(struct arena *arena, const char *quote)
{
    const char *const after = skip_quoted(quote);
    char *string = arena_alloc(arena, (size_t)(after - quote), 1), *out = string;
    for (const char *at = quote + 1; at < after && *at != '"'; out++) {
        const bool escaped = *at == '\\' && at + 1 < after;
        at += escaped;
        if (!escaped || *at < '0' || *at > '7') {
            *out = *at++;
            continue;
        }
        for (int digits = 0; digits < 3 && *at >= '0' && *at <= '7'; digits++)
            *out = (char)(*out * 8 + *at++ - '0');
    }
    return string;
}

void source_put_quoted(struct text *text, const char *string)
{
    text_puts(text, "\"");
    for (; *string; string++) {
        if ((unsigned char)*string < ' ')
            text_printf(text, "\\%03o", *string);
        else
            text_printf(text, *string == '"' || *string == '\\' ? "\\%c" : "%c", *string);
    }
    text_puts(text, "\"");
}
