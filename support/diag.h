/* Diagnostics are collected as text, and the tool prints them when it is done.
   So a library can report any number of errors without printing or exiting. */

#ifndef SUPPORT_DIAG_H
#define SUPPORT_DIAG_H

#include "support/text.h"

#include <stdint.h>

/* Parts that are not known are zero. */
struct place {
    const char *file;
    uint32_t line, column; /* from 1; the column counts bytes */
    const char *line_text; /* the line to show, up to a newline or NUL */
};

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_REMARK };

/* Start one as {.tool = name, .text.arena = arena}. */
struct diagnostics {
    const char *tool; /* stands in for a place where there is none */
    struct text text;
    size_t errors;
};

void diag_report(struct diagnostics *diag, enum severity severity, struct place place,
                 const char *format, ...) PRINTF_LIKE(4);

/* These return false, for the caller to pass on. */
#define diag_error_at(diag, place, ...)                                                            \
    (diag_report(diag, SEVERITY_ERROR, place, __VA_ARGS__), diag_failure())
#define diag_error(diag, ...) diag_error_at(diag, (struct place){0}, __VA_ARGS__)

static inline bool diag_failure(void)
{
    return false;
}

#endif
