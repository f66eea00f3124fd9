/* Growing text doubles in its arena. Suggestions rank candidates by edit
   distance, where swapping two neighbours counts as one edit. */

#include "config.h"

#include "support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static void reserve(struct text *text, size_t more)
{
    if (text->bytes && text->length + more < text->capacity)
        return;
    text->capacity = MAX(2 * text->capacity, text->length + more + 64);
    char *larger = arena_alloc(text->arena, text->capacity, 1);
    text->bytes = text->bytes ? memcpy(larger, text->bytes, text->length) : larger;
}

void text_append(struct text *text, const char *bytes, size_t length)
{
    reserve(text, length);
    if (length)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_puts(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
    reserve(text, 0);
    va_list again;
    va_copy(again, arguments);
    const size_t room = text->capacity - text->length;
    const int printed = vsnprintf(text->bytes + text->length, room, format, again);
    va_end(again);
    const size_t length = (size_t)MAX(printed, 0);
    if (length >= room) {
        reserve(text, length);
        vsnprintf(text->bytes + text->length, length + 1, format, arguments);
    }
    text->length += length;
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

const char *skip_prefix(const char *string, const char *prefix)
{
    const size_t length = strlen(prefix);
    return strncmp(string, prefix, length) == 0 ? string + length : NULL;
}

bool is_word_of(const char *list, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ' || at[-1] == ',') && strchr(" ,", at[length]))
            return true;
    return false;
}

bool has_suffix(const char *string, const char *suffix)
{
    const size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

enum { LONGEST_WORD = sizeof((struct suggestion){0}.best) - 1 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(row[j], above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    const size_t length = strlen(suggestion->word), candidate_length = strlen(candidate);
    if (length > LONGEST_WORD || candidate_length > LONGEST_WORD)
        return;
    const size_t distance = edit_distance(suggestion->word, length, candidate, candidate_length);
    if (distance <= (length + 2) / 3 && (!suggestion->best[0] || distance < suggestion->distance)) {
        memcpy(suggestion->best, candidate, candidate_length + 1);
        suggestion->distance = distance;
    }
}

const char *suggestion_advice(struct arena *arena, const struct suggestion *suggestion)
{
    if (!suggestion->best[0] || strcmp(suggestion->best, suggestion->word) == 0)
        return "";
    return arena_printf(arena, "; did you mean '%s'?", suggestion->best);
}
