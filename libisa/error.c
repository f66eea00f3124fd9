/* SPDX-License-Identifier: MIT */
/* Failures are described to the caller, who knows where the text came from. */

#include "libisa/writer.h"

#include <stdarg.h>
#include <stdio.h>

void pim_set_error(struct pim_error *error, size_t column, const char *format, ...)
{
    if (!error)
        return;
    error->line = 0;
    error->column = (uint32_t)column;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
