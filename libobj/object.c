/* Opening files, walking archives and loading sections. libbfd's own messages
   are silenced, since a library must not print; object_end_reading speaks instead. */

#include "config.h"

#include "libobj/object.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_ARCHIVE_DEPTH = 100 };

static bool complained;

static void note_complaint(const char *format, va_list arguments)
{
    (void)format;
    (void)arguments;
    complained = true;
}

static void start_libbfd(void)
{
    static bool started;
    if (!started)
        bfd_init();
    started = true;
    bfd_set_error_handler(note_complaint);
}

void object_begin_reading(void)
{
    complained = false;
    bfd_set_error(bfd_error_no_error);
}

bool object_end_reading(struct object *object, bool ok, const char *what)
{
    const bfd_error_type cause = ok ? bfd_error_no_error : bfd_get_error();
    if (ok && !complained)
        return true;
    return diag_error(object->diag, "cannot read %s of '%s': %s", what, object->name,
                      cause == bfd_error_no_error ? "the file is damaged" : bfd_errmsg(cause));
}

const char *object_container(const struct object *object, uint64_t *offset)
{
    const bfd *file = object->bfd;
    for (*offset = 0; file->my_archive && !bfd_is_thin_archive(file->my_archive);
         file = file->my_archive)
        *offset += file->origin;
    return bfd_get_filename(file);
}

static void open_image(struct object *object)
{
    uint64_t offset = 0;
    const char *path = object_container(object, &offset);
    image_open(&object->image, path, offset);
    object->image.name = object->name;
}

static bool recognize(struct object *object)
{
    object->bfd->flags |= BFD_DECOMPRESS;
    object->is_archive = bfd_check_format(object->bfd, bfd_archive);
    if (object->is_archive)
        return true;
    object_begin_reading();
    if (!bfd_check_format(object->bfd, bfd_object))
        return diag_error(object->diag, "cannot read '%s': %s", object->name,
                          bfd_errmsg(bfd_get_error()));
    object_end_reading(object, true, "the headers");
    open_image(object);
    return true;
}

bool object_open(struct object *object, const char *path, const char *name,
                 struct diagnostics *diag)
{
    *object = (struct object){.name = name, .diag = diag};
    struct stat status;
    if (stat(path, &status) != 0)
        return diag_error(diag, "cannot read '%s': %s", name, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return diag_error(diag, "cannot read '%s': it is not a regular file", name);
    if (status.st_size == 0)
        return diag_error(diag, "cannot read '%s': it is empty", name);

    start_libbfd();
    object->bfd = bfd_openr(path, NULL);
    if (!object->bfd)
        return diag_error(diag, "cannot read '%s': %s", name, bfd_errmsg(bfd_get_error()));
    if (recognize(object))
        return true;
    bfd_close(object->bfd);
    return false;
}

static void release(struct object *object)
{
    for (asection *section = object->bfd->sections; section; section = section->next) {
        const struct section_cache *cache = bfd_section_userdata(section);
        if (cache)
            free(cache->bytes);
    }
    image_close(&object->image);
    arena_free(&object->arena);
}

void object_close(struct object *object)
{
    release(object);
    bfd_close(object->bfd);
}

static size_t depth_in_archives(const bfd *file)
{
    size_t depth = 0;
    while ((file = file->my_archive))
        depth++;
    return depth;
}

void object_each_member(struct object *archive, void (*visit)(struct object *member, void *data),
                        void *data)
{
    if (depth_in_archives(archive->bfd) > MAX_ARCHIVE_DEPTH) {
        diag_error(archive->diag, "'%s' is nested in too many archives", archive->name);
        return;
    }
    /* A member must stay open until the next one is found. */
    for (bfd *previous = NULL;;) {
        object_begin_reading();
        bfd *next = bfd_openr_next_archived_file(archive->bfd, previous);
        const bool ends = !next || next == previous;
        if (ends)
            object_end_reading(
                archive, !next && bfd_get_error() == bfd_error_no_more_archived_files, "a member");
        if (previous)
            bfd_close(previous);
        if (ends)
            return;
        struct object member = {.bfd = next, .diag = archive->diag};
        member.name = arena_printf(&member.arena, "%s(%s)", archive->name, bfd_get_filename(next));
        if (recognize(&member))
            visit(&member, data);
        release(&member);
        previous = next;
    }
}

bool object_is_linked(const struct object *object)
{
    return object->bfd->flags & (EXEC_P | DYNAMIC);
}

const description_list *object_descriptions(struct object *object)
{
    if (!object->has_read_descriptions && object->image.elf)
        descriptions_read(&object->arena, &object->image, &object->descriptions, object->diag);
    object->has_read_descriptions = true;
    return &object->descriptions;
}

struct section_cache *object_section_cache(struct object *object, asection *section)
{
    if (!bfd_section_userdata(section))
        bfd_set_section_userdata(section, ARENA_NEW(&object->arena, struct section_cache, 1));
    return bfd_section_userdata(section);
}

const uint8_t *object_section_bytes(struct object *object, asection *section)
{
    if (!(section->flags & SEC_HAS_CONTENTS) || !section->size)
        return NULL;
    struct section_cache *cache = object_section_cache(object, section);
    if (!cache->is_loaded) {
        cache->is_loaded = true;
        object_begin_reading();
        if (!bfd_malloc_and_get_section(object->bfd, section, &cache->bytes)) {
            cache->bytes = NULL;
            object_end_reading(object, false,
                               arena_printf(&object->arena, "section %s", section->name));
        }
    }
    return cache->bytes;
}

static bool is_loaded_at(const asection *section, uint64_t address)
{
    /* .tbss has addresses but takes no room. */
    const bool takes_room = !(section->flags & SEC_THREAD_LOCAL) || section->flags & SEC_LOAD;
    return address - section->vma < section->size && section->flags & SEC_ALLOC && takes_room;
}

asection *object_section_at(struct object *object, uint64_t address)
{
    asection *section = object->bfd->sections;
    while (section && !is_loaded_at(section, address))
        section = section->next;
    return section;
}
