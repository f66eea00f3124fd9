/* Only the linker knows which libraries it found and which members it pulled,
   so it is asked. gold and lld trace a member as "archive(member)". GNU ld writes
   "(archive)member", or for a thin archive its name and then the member's path. */

#include "config.h"

#include "ld/inputs.h"

#include "libobj/object.h"
#include "support/file.h"
#include "support/map.h"

#include <string.h>

/* Names may hold parentheses themselves, so each is tried as the separator. */
static bool split_member(struct arena *arena, const char *line, struct traced_file *file)
{
    for (const char *at = line; (at = strpbrk(at, "()")); at++) {
        const size_t before = (size_t)(at - line);
        if (*at == ')' && line[0] == '(')
            *file = (struct traced_file){arena_strndup(arena, line + 1, before - 1), at + 1};
        else if (*at == '(' && has_suffix(at, ")"))
            *file = (struct traced_file){arena_strndup(arena, line, before),
                                         arena_strndup(arena, at + 1, strlen(at) - 2)};
        else
            continue;
        if (is_regular_file(file->path))
            return true;
    }
    return false;
}

/* What cc compiled for this link is gone by now. */
static bool was_temporary(const char *line)
{
    return line[0] == '/' && has_suffix(line, ".o") && !strchr(line, ' ');
}

struct trace trace_parse(struct arena *arena, const char *text)
{
    struct trace trace = {0};
    while (*text) {
        const size_t length = strcspn(text, "\n");
        const char *line = arena_strndup(arena, text, length);
        text += length + (text[length] == '\n');
        struct traced_file file = {line, NULL};
        if (is_regular_file(line) || was_temporary(line) || split_member(arena, line, &file))
            VECTOR_PUSH(arena, &trace.files, file);
        else
            trace.has_other_text = true;
    }
    return trace;
}

static bool is_needed(const string_list *needs, const char *path, const char *soname)
{
    VECTOR_EACH(needed, needs)
        if (strcmp(base_name(*needed), base_name(soname ? soname : path)) == 0)
            return true;
    return false;
}

void inputs_add_libraries(struct arena *arena, const struct trace *trace, const string_list *needs,
                          input_list *inputs, struct diagnostics *diag)
{
    struct map seen = {.arena = arena};
    VECTOR_EACH(file, &trace->files) {
        void **slot = map_slot(&seen, file->path, strlen(file->path));
        struct image image;
        if (*slot || file->member || has_suffix(file->path, ".o") ||
            !image_open(&image, file->path, 0))
            continue;
        *slot = file;
        struct input input = {.name = file->path};
        if (image.header.e_type == ET_DYN && notes_read(arena, &image, &input.notes, diag) &&
            input.notes.count && is_needed(needs, file->path, traits_read(arena, &image).soname))
            VECTOR_PUSH(arena, inputs, input);
        image_close(&image);
    }
}

struct collector {
    struct arena *arena;
    input_visitor *visit;
    void *data;
    const char *archive;   /* the one being walked */
    struct map pulled;     /* members, by key_of */
    struct map thin_names; /* "archive(member)" by the member's path */
};

static const char *key_of(struct arena *arena, const char *archive, const char *member)
{
    return arena_printf(arena, "%s\n%s", archive, base_name(member));
}

static void visit_member(struct object *member, void *data)
{
    struct collector *collector = data;
    const char *name = bfd_get_filename(member->bfd);
    const char *key = key_of(collector->arena, collector->archive, name);
    const struct traced_file *file = map_get(&collector->pulled, key, strlen(key));
    if (file)
        collector->visit(member->image.elf ? &member->image : NULL, file, collector->data);
    else if (bfd_is_thin_archive(member->bfd->my_archive))
        *map_slot(&collector->thin_names, name, strlen(name)) =
            arena_strdup(collector->arena, member->name);
}

static void visit_file(struct collector *collector, const struct traced_file *file,
                       bool has_pulled_members)
{
    const char *path = file->path;
    struct image image;
    if (image_open(&image, path, 0)) {
        const char *name = map_get(&collector->thin_names, path, strlen(path));
        image.name = name ? name : path;
        collector->visit(&image, file, collector->data);
        image_close(&image);
        return;
    }
    if (has_suffix(path, ".o") || has_suffix(path, ".bc"))
        collector->visit(NULL, file, collector->data);
    /* The linker was content with these files, scripts among them. */
    struct diagnostics ignored = {.tool = "", .text.arena = collector->arena};
    struct object archive;
    if (!object_open(&archive, path, path, &ignored))
        return;
    collector->archive = path;
    if (archive.is_archive && (has_pulled_members || bfd_is_thin_archive(archive.bfd)))
        object_each_member(&archive, visit_member, collector);
    object_close(&archive);
}

void inputs_visit(struct arena *arena, const struct trace *trace, input_visitor *visit, void *data)
{
    struct collector collector = {arena, visit, data, .pulled.arena = arena,
                                  .thin_names.arena = arena};
    struct map pulled_from = {.arena = arena}, seen = {.arena = arena};
    VECTOR_EACH(file, &trace->files) {
        if (!file->member)
            continue;
        const char *key = key_of(arena, file->path, file->member);
        *map_slot(&collector.pulled, key, strlen(key)) = file;
        *map_slot(&pulled_from, file->path, strlen(file->path)) = file;
    }
    VECTOR_EACH(file, &trace->files) {
        const size_t length = strlen(file->path);
        void **slot = map_slot(&seen, file->path, length);
        if (!*slot)
            visit_file(&collector, file, map_get(&pulled_from, file->path, length));
        *slot = file;
    }
}

struct note_reader {
    struct arena *arena;
    input_list *inputs;
    struct diagnostics *diag;
};

static void add_object(const struct image *image, const struct traced_file *file, void *data)
{
    (void)file;
    const struct note_reader *reader = data;
    if (!image || image->header.e_type != ET_REL)
        return;
    struct input input = {.name = arena_strdup(reader->arena, image->name)};
    notes_read(reader->arena, image, &input.notes, reader->diag);
    VECTOR_PUSH(reader->arena, reader->inputs, input);
}

void inputs_add_objects(struct arena *arena, const struct trace *trace, input_list *inputs,
                        struct diagnostics *diag)
{
    inputs_visit(arena, trace, add_object, &(struct note_reader){arena, inputs, diag});
}
