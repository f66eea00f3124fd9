/* Small repairs to assembly text on its way from one tool to the next. */

#include "config.h"

#include "driver/cc.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

static size_t line_length(const char *line)
{
    const size_t length = strcspn(line, "\n");
    return length + (line[length] == '\n');
}

static bool is_gather_or_scatter(const char *line)
{
    const char *rest = skip_prefix(line + strspn(line, BLANKS), "v");
    if (rest && *rest == 'p')
        rest++;
    return rest && (skip_prefix(rest, "gather") || skip_prefix(rest, "scatter"));
}

struct text without_zero_bytes(struct arena *arena, const struct file *assembly)
{
    struct text text = {.arena = arena};
    for (size_t at = 0; at < assembly->length; at += strlen(assembly->bytes + at) + 1)
        text_puts(&text, assembly->bytes + at);
    return text;
}

struct text without_gather_sizes(struct arena *arena, const char *assembly)
{
    static const char ptr[] = "word ptr ";
    struct text text = {.arena = arena};
    for (const char *line = assembly, *end; *line; line = end) {
        end = line + line_length(line);
        const char *found = is_gather_or_scatter(line)
                                ? memmem(line, (size_t)(end - line), ptr, strlen(ptr))
                                : NULL;
        if (found) {
            const char *size = found;
            while (size > line && !strchr(BLANKS ",", size[-1]))
                size--;
            text_append(&text, line, (size_t)(size - line));
            line = found + strlen(ptr);
        }
        text_append(&text, line, (size_t)(end - line));
    }
    return text;
}

/* A line of the user's, as a marker of the preprocessor's names it. */
struct position {
    unsigned long line;
    const char *quoted_file;
};

static const char *quote(struct arena *arena, const char *path)
{
    struct text text = {.arena = arena};
    for (; *path; path++)
        text_printf(&text, "%s%c", strchr("\"\\", *path) ? "\\" : "", *path);
    return arena_printf(arena, "\"%s\"", text_string(&text));
}

static void step_over(struct arena *arena, const char *line, struct position *position)
{
    char *rest = NULL;
    const bool is_numbered = skip_prefix(line, "# ") && line[2] >= '0' && line[2] <= '9';
    const unsigned long number = is_numbered ? strtoul(line + 2, &rest, 10) : 0;
    if (is_numbered && skip_prefix(rest, " \"")) {
        const char *last = memrchr(rest, '"', line_length(rest));
        *position =
            (struct position){number, arena_strndup(arena, rest + 1, (size_t)(last - rest))};
    } else {
        position->line++;
    }
}

static bool start_alike(const char *a, const char *b)
{
    a += strspn(a, BLANKS);
    b += strspn(b, BLANKS);
    const size_t length = strcspn(a, BLANKS ":;\n");
    return length == strcspn(b, BLANKS ":;\n") && memcmp(a, b, length) == 0;
}

/* pim-opt adds lines and changes operands, but keeps every line's first word and their
   order. An added line counts as part of the user's next one. */
struct text with_line_markers(struct arena *arena, const char *path, const char *original,
                              const char *optimized)
{
    struct text text = {.arena = arena};
    struct position position = {1, quote(arena, path)};
    bool is_in_step = false;
    for (const char *line = optimized; *line; line += line_length(line)) {
        if (!is_in_step)
            text_printf(&text, "# %lu %s\n", position.line, position.quoted_file);
        text_append(&text, line, line_length(line));
        is_in_step = *original && start_alike(line, original);
        if (is_in_step) {
            step_over(arena, original, &position);
            original += line_length(original);
        }
    }
    return text;
}
