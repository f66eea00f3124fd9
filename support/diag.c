/* Formats a diagnostic as compilers do: the place, the cause, the line and a caret. */

#include "config.h"

#include "support/diag.h"

#include <inttypes.h>
#include <string.h>

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static void show_line(struct text *text, struct place place)
{
    const size_t length = strcspn(place.line_text, "\r\n");
    text_append(text, place.line_text, length);
    text_puts(text, "\n");
    if (!place.column)
        return;
    /* Tabs are copied, so that the caret lines up at any tab width. */
    for (size_t i = 0; i + 1 < place.column && i < length; i++)
        if (!continues_character(place.line_text[i]))
            text_puts(text, place.line_text[i] == '\t' ? "\t" : " ");
    text_puts(text, "^\n");
}

void diag_report(struct diagnostics *diag, enum severity severity, struct place place,
                 const char *format, ...)
{
    static const char *const words[] = {"error", "warning", "note", "remark"};
    struct text *text = &diag->text;

    text_puts(text, place.file ? place.file : diag->tool);
    if (place.line)
        text_printf(text, ":%" PRIu32, place.line);
    if (place.line && place.column)
        text_printf(text, ":%" PRIu32, place.column);
    text_printf(text, ": %s: ", words[severity]);

    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
    text_puts(text, "\n");

    if (place.line_text)
        show_line(text, place);
    diag->errors += severity == SEVERITY_ERROR;
}
