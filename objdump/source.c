/* A source line is shown when the code arrives at it, with the few lines before
   it that have not been shown yet. A file that cannot be found is left out. */

#include "config.h"

#include "objdump/source.h"

#include "objdump/names.h"
#include "support/file.h"

#include <string.h>
#include <sys/param.h>

enum { CONTEXT_LINES = 5 };

struct source_file {
    string_list starts; /* of each line, and then the end of the text */
    unsigned last_shown, highest_shown;
};

struct source_cursor source_start(struct object *object, const struct options *options)
{
    return (struct source_cursor){object, options, .files.arena = &object->arena};
}

static bool load(struct arena *arena, const char *path, struct source_file *source)
{
    struct diagnostics ignored = {.tool = "", .text.arena = arena};
    struct file file;
    if (!is_regular_file(path) || !file_read_text(arena, path, &file, &ignored))
        return false;
    VECTOR_PUSH(arena, &source->starts, file.bytes);
    for (size_t i = 0; i < file.length; i++)
        if (file.bytes[i] == '\n')
            VECTOR_PUSH(arena, &source->starts, file.bytes + i + 1);
    return true;
}

static struct source_file *find_file(struct source_cursor *cursor, const char *path)
{
    struct arena *arena = &cursor->object->arena;
    void **slot = map_slot(&cursor->files, path, strlen(path));
    if (*slot)
        return *slot;
    struct source_file *source = *slot = ARENA_NEW(arena, struct source_file, 1);
    const char *base = base_name(path);
    bool found = load(arena, path, source);
    VECTOR_EACH(directory, &cursor->options->source_directories)
        found = found || load(arena, arena_printf(arena, "%s/%s", *directory, base), source);
    return source;
}

static void show_text(struct source_file *source, unsigned line, struct text *text)
{
    if (line == source->last_shown)
        return;
    const unsigned context = line > CONTEXT_LINES ? line - CONTEXT_LINES : 1;
    const unsigned first =
        source->highest_shown < line ? MAX(context, source->highest_shown + 1) : line;
    if (first < source->starts.count) {
        const char *start = source->starts.items[first - 1];
        const char *end = source->starts.items[MIN(line, source->starts.count - 1)];
        text_append(text, start, (size_t)(end - start));
    }
    source->last_shown = line;
    source->highest_shown = MAX(source->highest_shown, line);
}

/* Makes *KEPT a lasting copy of NAME; true if that is a change. */
static bool update(struct arena *arena, const char **kept, const char *name)
{
    if (!name || !name[0] || (*kept && strcmp(*kept, name) == 0))
        return false;
    *kept = arena_strdup(arena, name);
    return true;
}

static void show_function(struct source_cursor *cursor, const char *function, struct text *text)
{
    struct arena *arena = &cursor->object->arena;
    if (!update(arena, &cursor->function, function))
        return;
    const char *name = names_demangled(cursor->object, cursor->options, function);
    text_printf(text, "%s%s:\n", names_printable(arena, name), name == function ? "()" : "");
    cursor->line = 0;
}

static void show_number(struct source_cursor *cursor, const char *file, unsigned line,
                        unsigned discriminator, struct text *text)
{
    struct arena *arena = &cursor->object->arena;
    if (!update(arena, &cursor->file, file) && line == cursor->line &&
        discriminator == cursor->discriminator)
        return;
    text_printf(text, "%s:%u", file ? names_printable(arena, file) : "???", line);
    if (discriminator)
        text_printf(text, " (discriminator %u)", discriminator);
    text_puts(text, "\n");
    cursor->line = line;
    cursor->discriminator = discriminator;
}

static void show_place(struct source_cursor *cursor, const char *function, const char *file,
                       unsigned line, unsigned discriminator, struct text *text)
{
    if (cursor->options->line_numbers) {
        show_function(cursor, function, text);
        if (line)
            show_number(cursor, file, line, discriminator, text);
    }
    if (cursor->options->source && file && line)
        show_text(find_file(cursor, file), line, text);
}

void source_show_device(struct source_cursor *cursor, const struct device_code *code,
                        uint64_t address, struct text *text)
{
    const struct code_symbol *function = code_function_at(code, address);
    const struct device_line *line = code_line_at(code, address);
    show_place(cursor, function ? function->name : NULL, line ? line->file : NULL,
               line ? line->line : 0, 0, text);
}

void source_show(struct source_cursor *cursor, asection *section, uint64_t offset,
                 struct text *text)
{
    struct object *object = cursor->object;
    const char *file = NULL, *function = NULL;
    unsigned line = 0, discriminator = 0;
    if (bfd_find_nearest_line_discriminator(object->bfd, section, symbols_of(object)->regular.items,
                                            offset, &file, &function, &line, &discriminator))
        show_place(cursor, function, file, line, discriminator, text);
}
