/* The words of a response file. */

#ifndef SUPPORT_WORDS_H
#define SUPPORT_WORDS_H

#include "support/diag.h"

/* Appends those of the file at PATH, leaving any @FILE among them as it is. */
bool words_read(struct arena *arena, const char *path, string_list *words,
                struct diagnostics *diag);

#endif
