/* SPDX-License-Identifier: MIT */
/* Pieces of assembly text: spans, tokens and literals, as GNU as sees them,
   whatever the locale. */

#ifndef LIBISA_SCAN_H
#define LIBISA_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
    const char *start, *end;
};

/* The arguments for "%.*s", cut short so that the rest of a message survives. */
#define SPAN_ARGUMENTS(span) (int)(span_length(span) < 64 ? span_length(span) : 64), (span).start

static inline bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool same_letter(char a, char b)
{
    return a == b || to_lower(a) == to_lower(b);
}

/* Letters, digits, "_.$" and every byte past ASCII. */
extern const bool pim_word_chars[256];

static inline bool is_word_char(char c)
{
    return pim_word_chars[(unsigned char)c];
}

static inline size_t span_length(struct span span)
{
    return (size_t)(span.end - span.start);
}

static inline bool span_is_empty(struct span span)
{
    return span.start == span.end;
}

static inline bool span_starts(struct span span, char c)
{
    return span.start < span.end && *span.start == c;
}

static inline struct span span_trim(struct span span)
{
    while (span.start < span.end && is_blank(*span.start))
        span.start++;
    while (span.start < span.end && is_blank(span.end[-1]))
        span.end--;
    return span;
}

/* Is SPAN this word, in any letter case? */
static inline bool span_is(struct span span, const char *word)
{
    for (; span.start < span.end; span.start++, word++)
        if (!*word || !same_letter(*span.start, *word))
            return false;
    return !*word;
}

/* Takes C, after any blanks, from the front of REST. */
static inline bool span_take(struct span *rest, char c)
{
    const char *at = rest->start;
    while (at < rest->end && is_blank(*at))
        at++;
    if (at == rest->end || *at != c)
        return false;
    rest->start = at + 1;
    return true;
}

/* Passes the quoted name or character constant that opens at AT. */
const char *pim_skip_quoted(const char *at, const char *end);

/* Takes a word, a quoted name, a character constant or one other character.
   It is empty at the end. */
static inline struct span pim_take_token(struct span *rest)
{
    const char *at = rest->start, *const end = rest->end;
    while (at < end && is_blank(*at))
        at++;
    const char *const start = at;
    while (at < end && is_word_char(*at))
        at++;
    if (at == start && at < end)
        at = *at == '"' || *at == '\'' ? pim_skip_quoted(at, end) : at + 1;
    rest->start = at;
    return (struct span){start, at};
}

enum literal { LITERAL_NONE, LITERAL_OK, LITERAL_OUT_OF_RANGE };

/* Is all of TEXT one decimal, 0x, 0b or octal number without a sign? */
enum literal pim_scan_integer(struct span text, uint64_t *value);

/* Is it a number with a point or an exponent? BITS is then a float or a double, by BYTES. */
enum literal pim_scan_fraction(struct span text, uint32_t bytes, uint64_t *bits);

#endif
