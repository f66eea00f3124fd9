/* Only the linker knows which libraries it found and which members it pulled,
   so it is asked. gold and lld trace a member as "archive(member)". GNU ld writes
   "(archive)member", or for a thin archive its name and then the member's path. */

#include "config.h"

#include "ld/inputs.h"

#include "libobj/object.h"
#include "support/map.h"

#include <string.h>
#include <sys/stat.h>

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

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
        if (is_file(file->path))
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
        if (is_file(line) || was_temporary(line) || split_member(arena, line, &file))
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
    struct diagnostics *diag;
    input_list *inputs;
    const char *archive;   /* the one being walked */
    struct map pulled;     /* members, by key_of */
    struct map thin_names; /* "archive(member)" by the member's path */
};

static const char *key_of(struct arena *arena, const char *archive, const char *member)
{
    return arena_printf(arena, "%s\n%s", archive, base_name(member));
}

static void add_object(struct collector *collector, const struct image *image)
{
    if (!image->elf || image->header.e_type != ET_REL)
        return;
    struct arena *arena = collector->arena;
    struct input input = {.name = arena_strndup(arena, image->name, strlen(image->name))};
    notes_read(arena, image, &input.notes, collector->diag);
    VECTOR_PUSH(arena, collector->inputs, input);
}

static void visit_member(struct object *member, void *data)
{
    struct collector *collector = data;
    const char *name = bfd_get_filename(member->bfd);
    const char *key = key_of(collector->arena, collector->archive, name);
    if (map_get(&collector->pulled, key, strlen(key)))
        add_object(collector, &member->image);
    else if (bfd_is_thin_archive(member->bfd->my_archive))
        *map_slot(&collector->thin_names, name, strlen(name)) =
            arena_strndup(collector->arena, member->name, strlen(member->name));
}

static void add_file(struct collector *collector, const char *path, bool has_pulled_members)
{
    struct image image;
    if (image_open(&image, path, 0)) {
        const char *name = map_get(&collector->thin_names, path, strlen(path));
        image.name = name ? name : path;
        add_object(collector, &image);
        image_close(&image);
        return;
    }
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

void inputs_add_objects(struct arena *arena, const struct trace *trace, input_list *inputs,
                        struct diagnostics *diag)
{
    struct collector collector = {arena, diag, inputs, .pulled.arena = arena,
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
            add_file(&collector, file->path, map_get(&pulled_from, file->path, length));
        *slot = file;
    }
}
