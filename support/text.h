/* Text that grows at its end, and small helpers for strings. */

#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Start one as {.arena = arena}. It may hold NUL bytes, and always ends in one. */
struct text {
    struct arena *arena;
    char *bytes;
    size_t length, capacity;
};

typedef VECTOR(const char *) string_list;

void text_append(struct text *text, const char *bytes, size_t length);
void text_puts(struct text *text, const char *string);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(struct text *text, const char *format, va_list arguments);
const char *text_string(const struct text *text);

/* What follows PREFIX in STRING, or NULL if it does not start so. */
const char *skip_prefix(const char *string, const char *prefix);
bool has_suffix(const char *string, const char *suffix);
/* Is WORD one of those in LIST, which has blanks or commas between them? */
bool is_word_of(const char *list, const char *word);

/* What follows the last slash of PATH, or else all of it. */
const char *base_name(const char *path);

/* The "s" that a noun takes after COUNT, or "". */
const char *plural(uint64_t count);

/* Finds what a misspelt word was meant to be. Start one as {.word = word},
   offer it every candidate, and read BEST, which is empty if none was near. */
struct suggestion {
    const char *word;
    char best[96];
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);

/* Ends a message: "; did you mean 'x'?", or "" if no other word was near. */
const char *suggestion_advice(struct arena *arena, const struct suggestion *suggestion);

#endif
