/* Markup comes only from formats, which are the program's own; all else is escaped. The
   result is well-formed XML too, so a chart can be cut out of its page. */

#include "config.h"

#include "page/markup.h"

#include <stdint.h>
#include <string.h>

enum { FIRST_WIDE = 0x2e80, SPELLED_BYTE = sizeof "\\xff" - 1 };

struct character {
    uint32_t code;
    size_t bytes;
    bool is_shown; /* or else its bytes are spelled */
};

static bool can_be_shown(uint32_t code)
{
    static const struct {
        uint32_t first, last;
    } hidden[] = {
        {0, '\t' - 1},    {'\t' + 1, 0x1f}, {0x7f, 0x9f},           /* controls */
        {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2066, 0x2069},       /* line breaks and direction */
        {0xd800, 0xdfff}, {0xfffe, 0xffff}, {0x110000, UINT32_MAX}, /* not characters */
    };
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        if (code >= hidden[i].first && code <= hidden[i].last)
            return false;
    return true;
}

static struct character decode(const char *string)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    const struct character stray = {bytes[0], 1, false};
    if (bytes[0] < 0x80)
        return (struct character){bytes[0], 1, can_be_shown(bytes[0])};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return stray;
    const size_t count = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & 0x7fU >> count;
    for (size_t i = 1; i < count; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return stray;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    return (struct character){code, count, code >= least[count] && can_be_shown(code)};
}

static void escape(struct text *out, const char *string)
{
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['\''] = "&#39;", ['<'] = "&lt;", ['>'] = "&gt;"};
    while (*string) {
        const struct character next = decode(string);
        if (!next.is_shown)
            for (size_t i = 0; i < next.bytes; i++)
                text_printf(out, "\\x%02x", (unsigned char)string[i]);
        else if (next.code < COUNT_OF(entities) && entities[next.code])
            text_puts(out, entities[next.code]);
        else
            text_append(out, string, next.bytes);
        string += next.bytes;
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
    if (!character.is_shown)
        return SPELLED_BYTE * character.bytes;
    return character.code >= FIRST_WIDE ? 2 : 1;
}

size_t shown_length(const char *string)
{
    size_t length = 0;
    for (; *string; string += decode(string).bytes)
        length += room_of(decode(string));
    return length;
}

const char *shortened(struct arena *arena, const char *string, size_t most)
{
    if (shown_length(string) <= most)
        return string;
    const char *end = string;
    for (size_t length = 0; (length += room_of(decode(end))) < most;)
        end += decode(end).bytes;
    return arena_printf(arena, "%.*s…", (int)(end - string), string);
}
