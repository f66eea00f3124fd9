/* A 128-bit FNV-1a hash, which tells whether something has changed. It is no
   defence against a person who wants two things to collide. */

#ifndef SUPPORT_DIGEST_H
#define SUPPORT_DIGEST_H

#include "support/arena.h"

struct digest {
    __extension__ unsigned __int128 value;
};

struct digest digest_start(void);

/* Each piece is ended by its length, so "ab", "c" differs from "a", "bc". */
void digest_add(struct digest *digest, const void *bytes, size_t length);
void digest_add_string(struct digest *digest, const char *string);

/* In hexadecimal. */
enum { DIGEST_DIGITS = 32 };
const char *digest_spell(struct arena *arena, struct digest digest);

#endif
