/* Following .file and .loc through the statements. */

#include "opt/loop/lines.h"

#include "support/map.h"

#include <stdlib.h>

/* The last string before any checksum: ".file 1 "dir" "name" md5 0x..." names "name". */
static const char *last_string(struct arena *arena, const char *text, const char *end)
{
    const char *last = NULL, *word;
    for (size_t length; source_next_word(&text, &word, &length) && word < end;)
        if (*word == '"')
            last = word;
    return last && last[1] != '"' ? source_unquote(arena, last) : NULL;
}

const struct place *source_lines(struct arena *arena, const struct source *source)
{
    struct place *places = ARENA_NEW(arena, struct place, source->statements.count);
    struct place current = {0};
    struct map names = {.arena = arena};
    for (size_t i = 0; i < source->statements.count; i++) {
        const struct statement *statement = &source->statements.items[i];
        const char *arguments = source->file.bytes + statement->start + statement->name_length;
        char *rest;
        if (statement->directive == DIRECTIVE_FILE) {
            const unsigned long number = strtoul(arguments, &rest, 10);
            if (rest != arguments && rest < source->file.bytes + statement->end)
                *map_slot(&names, &number, sizeof number) =
                    (void *)last_string(arena, rest, source->file.bytes + statement->end);
        } else if (source_is_named(source, statement, ".loc")) {
            const unsigned long number = strtoul(arguments, &rest, 10);
            const uint32_t line = (uint32_t)strtoul(rest, NULL, 10);
            if (line)
                current = (struct place){map_get(&names, &number, sizeof number), line};
        }
        places[i] = current.file ? current : (struct place){source->file.name, statement->line};
    }
    return places;
}
