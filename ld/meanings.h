/* The code that a program needs for the users' descriptions that its objects record. */

#ifndef LD_MEANINGS_H
#define LD_MEANINGS_H

#include "libobj/descriptions.h"

struct meanings {
    description_list descriptions;
    string_list objects; /* one for each description that has been compiled */
};

/* Compiles the descriptions that have no object yet. */
bool meanings_compile(struct arena *arena, struct meanings *meanings, struct diagnostics *diag);

#endif
