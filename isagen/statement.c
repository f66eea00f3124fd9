/* A statement ends with its line, unless a backslash or open braces carry it on. */

#include "config.h"

#include "isagen/statement.h"

#include "libisa/scan.h"

#include <inttypes.h>
#include <string.h>

static bool is_stray(char c)
{
    return ((unsigned char)c < ' ' && !is_blank(c)) || c == 0x7f;
}

static bool ends_word(char c)
{
    return is_blank(c) || is_stray(c) || (unsigned char)c >= 0x80 || strchr("\"#{}\\=", c);
}

static bool stray(struct statement *statement, size_t at)
{
    const unsigned char c = (unsigned char)statement->file->bytes[at];
    if (c < ' ' || c >= 0x7f)
        return error_at_offset(statement, at, "stray byte 0x%02x", c);
    return error_at_offset(statement, at, "unexpected '%c'", c);
}

/* Reads up to the mark that closes the quote or brace at the current place. */
static bool read_enclosed(struct statement *statement, struct token *token)
{
    const char *bytes = statement->file->bytes;
    const bool code = bytes[statement->next] == '{';
    size_t start = statement->next + 1, end = start;
    for (size_t depth = 1;; end++) {
        if (end == statement->file->length || (!code && bytes[end] == '\n'))
            return error_at_offset(statement, start - 1, "this %s is never closed",
                                   code ? "brace" : "string");
        if (is_stray(bytes[end]))
            return stray(statement, end);
        depth += code && bytes[end] == '{';
        if (bytes[end] == (code ? '}' : '"') && --depth == 0)
            break;
    }
    statement->next = end + 1;
    struct span text = {bytes + start, bytes + end};
    if (code)
        text = span_trim(text);
    token->text_offset = (size_t)(text.start - bytes);
    token->text = arena_strndup(statement->arena, text.start, span_length(text));
    return true;
}

static void read_word(struct statement *statement, struct token *token)
{
    const char *bytes = statement->file->bytes;
    token->text_offset = statement->next;
    while (!ends_word(bytes[statement->next]))
        statement->next++;
    token->text = arena_strndup(statement->arena, bytes + token->text_offset,
                                statement->next - token->text_offset);
}

static bool read_token(struct statement *statement, struct token *token)
{
    const char *bytes = statement->file->bytes;
    const char first = bytes[statement->next];
    *token = (struct token){.start = statement->next};
    if (first == '"' || first == '{') {
        token->kind = first == '"' ? TOKEN_STRING : TOKEN_CODE;
        return read_enclosed(statement, token);
    }
    if (ends_word(first))
        return stray(statement, statement->next);
    read_word(statement, token);
    if (bytes[statement->next] != '=')
        return true;
    token->kind = TOKEN_ATTRIBUTE;
    token->key = token->text;
    if (bytes[++statement->next] == '"')
        return read_enclosed(statement, token);
    read_word(statement, token);
    return *token->text || token_error(statement, token, "%s= needs a value", token->key);
}

static void skip_to_newline(struct statement *statement)
{
    const struct file *file = statement->file;
    while (statement->next < file->length && file->bytes[statement->next] != '\n')
        statement->next++;
}

static bool read_line(struct statement *statement)
{
    const struct file *file = statement->file;
    bool continued = false;
    while (statement->next < file->length) {
        const char c = file->bytes[statement->next];
        struct token token;
        if (c == '#') {
            skip_to_newline(statement);
        } else if (is_blank(c) || (c == '\\' && !continued)) {
            statement->next++;
            if (c == '\n' && !continued)
                break;
            continued = c == '\\' || (continued && c != '\n');
        } else if (continued ? stray(statement, statement->next) : read_token(statement, &token)) {
            VECTOR_PUSH(statement->arena, &statement->tokens, token);
        } else {
            skip_to_newline(statement);
            return false;
        }
    }
    return statement->tokens.count > 0;
}

bool statement_next(struct statement *statement)
{
    do {
        if (statement->next >= statement->file->length)
            return false;
        statement->tokens.count = statement->wanted.count = 0;
    } while (!read_line(statement));
    statement->line += !statement->line;
    while (statement->counted < statement->tokens.items[0].start)
        statement->line += statement->file->bytes[statement->counted++] == '\n';
    return true;
}

static const struct token *take(struct statement *statement, enum token_kind kind, const char *name)
{
    if (name)
        VECTOR_PUSH(statement->arena, &statement->wanted, name);
    VECTOR_EACH(token, &statement->tokens) {
        if (token->taken || token->kind != kind ||
            (name && strcmp(token->key ? token->key : token->text, name) != 0))
            continue;
        token->taken = true;
        return token;
    }
    return NULL;
}

const struct token *take_token(struct statement *statement, enum token_kind kind)
{
    return take(statement, kind, NULL);
}

const struct token *take_attribute(struct statement *statement, const char *key)
{
    return take(statement, TOKEN_ATTRIBUTE, key);
}

bool take_flag(struct statement *statement, const char *flag)
{
    return take(statement, TOKEN_WORD, flag) != NULL;
}

const struct token *need_token(struct statement *statement, enum token_kind kind, const char *what)
{
    const struct token *token = take_token(statement, kind);
    if (!token)
        statement_error(statement, "%s is missing", what);
    return token;
}

const struct token *need_attribute(struct statement *statement, const char *key)
{
    const struct token *token = take_attribute(statement, key);
    if (!token)
        statement_error(statement, "%s= is missing", key);
    return token;
}

const char *did_you_mean(struct arena *arena, const char *word, const string_list *candidates)
{
    struct suggestion suggestion = {.word = word};
    for (size_t i = 0; i < candidates->count; i++)
        suggestion_offer(&suggestion, candidates->items[i]);
    return suggestion_advice(arena, &suggestion);
}

static bool report_leftover(struct statement *statement, const struct token *token)
{
    if (token->kind == TOKEN_STRING || token->kind == TOKEN_CODE)
        return error_at_offset(statement, token->start, "unexpected %s",
                               token->kind == TOKEN_CODE ? "code" : "string");
    for (const struct token *other = statement->tokens.items; token->key && other < token; other++)
        if (other->key && strcmp(other->key, token->key) == 0)
            return error_at_offset(statement, token->start, "%s= is given twice", token->key);
    const char *word = token->key ? token->key : token->text;
    return error_at_offset(statement, token->start, "unexpected '%s%s'%s", word,
                           token->key ? "=" : "",
                           did_you_mean(statement->arena, word, &statement->wanted));
}

bool statement_finish(struct statement *statement)
{
    VECTOR_EACH(token, &statement->tokens)
        if (!token->taken)
            return report_leftover(statement, token);
    return true;
}

token_list token_split(struct statement *statement, const struct token *token, char separator)
{
    token_list parts = {0};
    for (const char *start = token->text;;) {
        const char *end = strchrnul(start, separator);
        const size_t offset = token->text_offset + (size_t)(start - token->text);
        const char *text = arena_strndup(statement->arena, start, (size_t)(end - start));
        VECTOR_PUSH(statement->arena, &parts,
                    (struct token){TOKEN_WORD, NULL, text, offset, offset});
        if (!*end)
            return parts;
        start = end + 1;
    }
}

bool token_number(struct statement *statement, const struct token *token, int64_t least,
                  int64_t most, int64_t *number)
{
    struct span text = {token->text, token->text + strlen(token->text)};
    const bool negative = span_take(&text, '-');
    uint64_t magnitude = 0;
    if (span_length(text) > 1 && text.start[0] == '0' && is_digit(text.start[1]))
        return token_error(statement, token, "'%s' has a leading zero; write 0b, 0x or no prefix",
                           token->text);
    if (pim_scan_integer(text, &magnitude) == LITERAL_OK && magnitude <= INT64_MAX) {
        *number = negative ? -(int64_t)magnitude : (int64_t)magnitude;
        if (*number >= least && *number <= most)
            return true;
    }
    return token_error(statement, token,
                       "expected a number from %" PRId64 " to %" PRId64 ", not '%s'", least, most,
                       token->text);
}

int token_choice(struct statement *statement, const struct token *token, const char *const *choices)
{
    struct text list = {.arena = statement->arena};
    for (int i = 0; choices[i]; i++) {
        if (strcmp(token->text, choices[i]) == 0)
            return i;
        text_printf(&list, "%s%s", !i ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    }
    token_error(statement, token, "expected %s, not '%s'", text_string(&list), token->text);
    return -1;
}

bool token_is_name(struct statement *statement, const struct token *token)
{
    bool plain = *token->text && !is_digit(*token->text);
    for (const char *at = token->text; *at; at++)
        plain &= is_word_char(*at) && *at != '.' && *at != '$' && (unsigned char)*at < 0x80;
    return plain || token_error(statement, token, "'%s' is not a name of letters, digits and '_'",
                                token->text);
}

bool take_number(struct statement *statement, const char *key, int64_t least, int64_t most,
                 int64_t *number)
{
    const struct token *token = take_attribute(statement, key);
    return !token || token_number(statement, token, least, most, number);
}

int take_choice(struct statement *statement, const char *key, const char *const *choices)
{
    const struct token *token = take_attribute(statement, key);
    return token ? token_choice(statement, token, choices) : 0;
}
