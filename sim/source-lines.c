/* Each file is read once, and kept as a list of its lines' starts. */

#include "config.h"

#include "sim/source-lines.h"

#include "support/file.h"

#include <string.h>
#include <sys/param.h>

enum { LONGEST_SOURCE = 200, LONGEST_BODY = 8 };

static const string_list *lines_of(struct map *files, const char *path)
{
    struct arena *arena = files->arena;
    void **known = map_slot(files, path, strlen(path));
    if (*known)
        return *known;
    string_list *lines = *known = ARENA_NEW(arena, string_list, 1);
    struct diagnostics ignored = {.tool = "", .text.arena = arena};
    struct file file;
    /* Only a regular file: a source that came through a pipe is gone. */
    if (strcmp(path, "-") != 0 && file_same(path, path) &&
        file_read_text(arena, path, &file, &ignored))
        for (size_t i = 0; i < file.length; i++)
            if (i == 0 || file.bytes[i - 1] == '\n')
                VECTOR_PUSH(arena, lines, file.bytes + i);
    return lines;
}

static const char *copy_line(struct arena *arena, const char *start)
{
    const size_t whole = strcspn(start, "\n");
    size_t length = MIN(whole, LONGEST_SOURCE);
    while (length && length < whole && (start[length] & 0xc0) == 0x80)
        length--; /* back to the start of a character */
    return arena_printf(arena, "%.*s%s", (int)length, start, length < whole ? "..." : "");
}

string_list source_lines(struct map *files, struct place place, bool with_body)
{
    const string_list *lines = lines_of(files, place.file);
    string_list found = {0};
    if (place.line == 0 || place.line > lines->count)
        return found;
    const size_t indent = strspn(lines->items[place.line - 1], " \t");
    const size_t end = MIN(lines->count, (size_t)place.line + (with_body ? LONGEST_BODY : 0));
    for (size_t i = place.line - 1;
         i < end && (!found.count || strspn(lines->items[i], " \t") > indent); i++)
        VECTOR_PUSH(files->arena, &found, copy_line(files->arena, lines->items[i] + indent));
    return found;
}
