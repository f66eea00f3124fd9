/* UTF-8, and the characters that a PDF, a web page or a word processor puts in place of
   plain ones. On the screen they look like those, or like nothing, so errors name them. */

#ifndef SUPPORT_CHARACTER_H
#define SUPPORT_CHARACTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A byte that starts no character is one of length 1, with its own value as the code. */
struct character {
    uint32_t code;
    size_t length;
    bool is_utf8;
};

/* AT must be followed by a NUL or another ASCII byte. */
struct character character_at(const char *at);

struct lookalike {
    uint32_t first, last;
    const char *name, *remedy;
    bool is_unseen; /* a blank, or of no width */
};

/* What the character at AT is, in UTF-8 or Windows-1252; NULL if it is no lookalike. */
const struct lookalike *lookalike_at(const char *at);

#endif
