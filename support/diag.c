/* Formats a diagnostic as compilers do: the place, the cause, the line and a caret.
   If a pasted lookalike is the likely cause, a note names it, whatever reader failed. */

#include "config.h"

#include "support/diag.h"

#include "support/character.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_SHOWN_BYTES = 1000 };

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* A line that would fill the screen is left alone. It might hold a thousand errors. */
static bool is_readable(const char *line)
{
    for (size_t length = 0; length <= MAX_SHOWN_BYTES; length++)
        if (strchr("\r\n", line[length]))
            return true;
    return false;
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

/* The first outside the line's strings and comments, unless the caret is at one. */
static const char *lookalike_in_line(struct place place)
{
    const char *found = NULL;
    bool in_string = false, in_comment = false;
    for (const char *at = place.line_text; !strchr("\r\n", *at); at += character_at(at).length) {
        in_string ^= *at == '"';
        in_comment |= !in_string && (*at == '#' || skip_prefix(at, "/*") || skip_prefix(at, "//"));
        const bool is_blamed = (size_t)(at - place.line_text) + 1 == place.column;
        if ((is_blamed || !(found || in_string || in_comment)) && lookalike_at(at))
            found = at;
    }
    return found;
}

/* The first in what MESSAGE quotes. */
static const char *lookalike_in_message(const char *message)
{
    bool is_quoted = false;
    for (const char *at = message; !strchr("\r\n", *at); at += character_at(at).length) {
        is_quoted ^= *at == '\'';
        if (is_quoted && lookalike_at(at) && strchr(at, '\''))
            return at;
    }
    return NULL;
}

static void put_heading(struct diagnostics *diag, enum severity severity, struct place place)
{
    static const char *const words[] = {"error", "warning", "note", "remark"};
    struct text *text = &diag->text;
    text_puts(text, place.file ? place.file : diag->tool);
    if (place.line)
        text_printf(text, ":%" PRIu32, place.line);
    if (place.line && place.column)
        text_printf(text, ":%" PRIu32, place.column);
    text_printf(text, ": %s: ", words[severity]);
}

static void name_lookalike(struct diagnostics *diag, struct place place, const char *message)
{
    const char *at = place.line_text ? lookalike_in_line(place) : lookalike_in_message(message);
    if (!at)
        return;
    const struct character character = character_at(at);
    const struct lookalike *lookalike = lookalike_at(at);
    if (place.line_text)
        place.column = (uint32_t)(at - place.line_text) + 1;
    put_heading(diag, SEVERITY_NOTE, place);
    text_printf(&diag->text, "%s %s", place.line_text ? "this is" : "the quoted text has",
                lookalike->name);
    text_printf(&diag->text, character.is_utf8 ? " (U+%04X); %s\n" : " (byte 0x%02x); %s\n",
                character.code, lookalike->remedy);
}

void diag_report(struct diagnostics *diag, enum severity severity, struct place place,
                 const char *format, ...)
{
    struct text *text = &diag->text;
    put_heading(diag, severity, place);
    const size_t message = text->length;

    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
    text_puts(text, "\n");

    if (place.line_text && !is_readable(place.line_text))
        place.line_text = NULL;
    if (place.line_text)
        show_line(text, place);
    if (severity == SEVERITY_ERROR || (severity == SEVERITY_WARNING && place.line_text))
        name_lookalike(diag, place, text->bytes + message);
    diag->errors += severity == SEVERITY_ERROR;
}
