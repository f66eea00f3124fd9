/* Following .file and .loc through the statements. */

#include "opt/loop/lines.h"

#include "support/map.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The last string before any checksum: ".file 1 "dir" "name" md5 0x..." names "name". */
static const char *last_string(struct arena *arena, const char *text, const char *end)
{
    struct text found = {.arena = arena};
    while ((text = memchr(text, '"', (size_t)(end - text)))) {
        found = (struct text){.arena = arena};
        for (text++; text < end && *text != '"'; text++) {
            char byte = *text;
            if (byte == '\\' && strspn(text + 1, "01234567") >= 3) {
                byte = (char)((text[1] - '0') << 6 | (text[2] - '0') << 3 | (text[3] - '0'));
                text += 3;
            } else if (byte == '\\') {
                byte = *++text;
            }
            text_append(&found, &byte, 1);
        }
        if (text++ >= end)
            break;
    }
    return found.length ? text_string(&found) : NULL;
}

static const char *arguments_of(const char *text, const char *directive)
{
    const size_t length = strlen(directive);
    const char *rest = strncasecmp(text, directive, length) == 0 ? text + length : NULL;
    return rest && (*rest == ' ' || *rest == '\t') ? rest : NULL;
}

const struct place *source_lines(struct arena *arena, const struct source *source)
{
    struct place *places = ARENA_NEW(arena, struct place, source->statements.count);
    struct place current = {0};
    struct map names = {.arena = arena};
    for (size_t i = 0; i < source->statements.count; i++) {
        const struct statement *statement = &source->statements.items[i];
        const char *text = source->file.bytes + statement->start, *arguments;
        char *rest;
        if ((arguments = arguments_of(text, ".file"))) {
            const unsigned long number = strtoul(arguments, &rest, 10);
            if (rest != arguments)
                *map_slot(&names, &number, sizeof number) =
                    (void *)last_string(arena, rest, source->file.bytes + statement->end);
        } else if ((arguments = arguments_of(text, ".loc"))) {
            const unsigned long number = strtoul(arguments, &rest, 10);
            const uint32_t line = (uint32_t)strtoul(rest, NULL, 10);
            if (line)
                current = (struct place){map_get(&names, &number, sizeof number), line};
        }
        places[i] = current.file ? current : (struct place){source->file.name, statement->line};
    }
    return places;
}
