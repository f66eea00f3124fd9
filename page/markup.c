/* Markup comes only from formats, which are the program's own; all else is escaped. The
   result is well-formed XML too, so a chart can be cut out of its page. */

#include "config.h"

#include "page/markup.h"

#include "support/character.h"

#include <stdint.h>
#include <string.h>

enum { FIRST_WIDE = 0x2e80, SPELLED_BYTE = sizeof "\\xff" - 1 };

/* Or else its bytes are spelled. */
static bool is_shown(struct character character)
{
    static const struct {
        uint32_t first, last;
    } hidden[] = {
        {0, '\t' - 1},    {'\t' + 1, 0x1f}, {0x7f, 0x9f},           /* controls */
        {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2066, 0x2069},       /* line breaks and direction */
        {0xd800, 0xdfff}, {0xfffe, 0xffff}, {0x110000, UINT32_MAX}, /* not characters */
    };
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        if (character.code >= hidden[i].first && character.code <= hidden[i].last)
            return false;
    return character.is_utf8;
}

static void escape(struct text *out, const char *string)
{
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['\''] = "&#39;", ['<'] = "&lt;", ['>'] = "&gt;"};
    while (*string) {
        const struct character next = character_at(string);
        if (!is_shown(next))
            for (size_t i = 0; i < next.length; i++)
                text_printf(out, "\\x%02x", (unsigned char)string[i]);
        else if (next.code < COUNT_OF(entities) && entities[next.code])
            text_puts(out, entities[next.code]);
        else
            text_append(out, string, next.length);
        string += next.length;
    }
}

void markup(struct text *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *at; (at = strchr(format, '%'));) {
        text_append(out, format, (size_t)(at - format));
        int precision = 6;
        if (*++at == '.')
            for (precision = 0; *++at >= '0' && *at <= '9';)
                precision = 10 * precision + (*at - '0');
        at += *at == 'z';
        if (*at == 's')
            escape(out, va_arg(arguments, const char *));
        else if (*at == 'u')
            text_printf(out, "%zu", va_arg(arguments, size_t));
        else if (*at == '%')
            text_puts(out, "%");
        else
            text_printf(out, *at == 'f' ? "%.*f" : "%.*g", precision, va_arg(arguments, double));
        format = at + 1;
    }
    text_puts(out, format);
    va_end(arguments);
}

static size_t room_of(struct character character)
{
    if (!is_shown(character))
        return SPELLED_BYTE * character.length;
    return character.code >= FIRST_WIDE ? 2 : 1;
}

size_t shown_length(const char *string)
{
    size_t length = 0;
    for (; *string; string += character_at(string).length)
        length += room_of(character_at(string));
    return length;
}

const char *shortened(struct arena *arena, const char *string, size_t most)
{
    if (shown_length(string) <= most)
        return string;
    const char *end = string;
    for (size_t length = 0; (length += room_of(character_at(end))) < most;)
        end += character_at(end).length;
    return arena_printf(arena, "%.*s…", (int)(end - string), string);
}
