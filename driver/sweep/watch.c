/* A write always shows in a file's status-change time, which no program can set back. */

#include "config.h"

#include "driver/sweep/watch.h"

#include "driver/tool.h"

#include <string.h>
#include <sys/stat.h>

struct watched_file {
    const char *path, *stamp, *digest;
};

static const char *size_and_time(struct arena *arena, off_t size, struct timespec time)
{
    return arena_printf(arena, "%jd %jd.%ld", (intmax_t)size, (intmax_t)time.tv_sec, time.tv_nsec);
}

const char *file_stamp(struct arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return "";
    return size_and_time(arena, status.st_size, status.st_ctim);
}

struct file file_or_nothing(struct arena *arena, const char *path)
{
    struct diagnostics unheard = {.tool = "", .text.arena = arena};
    struct file file;
    const bool is_read = is_regular_file(path) && file_read(arena, path, &file, &unheard);
    return is_read ? file : (struct file){NULL, ""};
}

const char *file_digest(struct arena *arena, const char *path)
{
    struct arena scratch = {0};
    const struct file file = file_or_nothing(&scratch, path);
    struct digest digest = digest_start();
    digest_add(&digest, file.bytes, file.length);
    arena_free(&scratch);
    return file.name ? digest_spell(arena, digest) : "";
}

bool watch_add(struct watch *watch, const char *path, enum judged_by how, struct digest *digest)
{
    struct arena *arena = watch->by_path.arena;
    void **slot = map_slot(&watch->by_path, path, strlen(path));
    if (!*slot) {
        struct watched_file *file = *slot = ARENA_NEW(arena, struct watched_file, 1);
        struct stat status;
        *file = (struct watched_file){path, file_stamp(arena, path)};
        file->digest = how == BY_DATE && stat(path, &status) == 0
                           ? size_and_time(arena, status.st_size, status.st_mtim)
                           : file_digest(arena, path);
        if (*file->stamp)
            VECTOR_PUSH(arena, &watch->files, file);
    }
    const struct watched_file *file = *slot;
    if (*file->stamp)
        digest_add_string(digest, file->digest);
    return *file->stamp;
}

void watch_add_first(struct watch *watch, const string_list *directories, const char *name,
                     enum judged_by how, struct digest *digest)
{
    VECTOR_EACH(directory, directories)
        if (watch_add(watch, arena_printf(watch->by_path.arena, "%s/%s", *directory, name), how,
                      digest))
            return;
}

const char *watch_find_changed(const struct watch *watch)
{
    VECTOR_EACH(file, &watch->files)
        if (strcmp((*file)->stamp, file_stamp(watch->by_path.arena, (*file)->path)) != 0)
            return (*file)->path;
    return NULL;
}
