/* An output is written beside its final name and then renamed, so no reader
   sees half of it. Temporary files share one directory, removed as a whole. */

#include "config.h"

#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char temporary_directory[PATH_MAX], unfinished_output[PATH_MAX];

static bool read_all(struct arena *arena, int descriptor, struct file *file)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    size_t capacity = (size_t)status.st_size + 4096, length = 0;
    char *bytes = arena_alloc(arena, capacity, 1);
    for (;;) {
        if (length + 1 == capacity)
            bytes = arena_grow(arena, bytes, &capacity, 1);
        const ssize_t got =
            TEMP_FAILURE_RETRY(read(descriptor, bytes + length, capacity - length - 1));
        if (got <= 0) {
            file->bytes = bytes;
            file->length = length;
            return got == 0;
        }
        length += (size_t)got;
    }
}

bool file_read(struct arena *arena, const char *path, struct file *file, struct diagnostics *diag)
{
    const bool standard = strcmp(path, "-") == 0;
    file->name = standard ? "{standard input}" : path;
    const int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    const bool ok = descriptor >= 0 && read_all(arena, descriptor, file);
    const int cause = errno;
    if (!standard && descriptor >= 0)
        close(descriptor);
    return ok || diag_error(diag, "cannot read '%s': %s", file->name, strerror(cause));
}

/* Without a mark, it shows in the zeros among the first bytes, since text starts in ASCII. */
static const char *wide_encoding(const struct file *file)
{
    char shape[5] = "";
    for (size_t i = 0; i < 4 && i < file->length; i++)
        shape[i] = (char)(!file->bytes[i]                         ? '0'
                          : (unsigned char)file->bytes[i] >= 0xfe ? 'M'
                                                                  : 'x');
    if (is_word_of("MM00 00MM x000 000x", shape))
        return "UTF-32";
    return skip_prefix(shape, "MM") || is_word_of("x0x0 0x0x", shape) ? "UTF-16" : NULL;
}

bool file_check_encoding(const struct file *file, struct diagnostics *diag)
{
    const char *wide = wide_encoding(file);
    return !wide || diag_error_at(diag, ((struct place){.file = file->name, .line = 1}),
                                  "the file is %s; save it as UTF-8", wide);
}

bool file_normalize(struct arena *arena, struct file *file, struct diagnostics *diag)
{
    if (!file_check_encoding(file, diag))
        return false;
    if (skip_prefix(file->bytes, BYTE_ORDER_MARK)) {
        file->bytes += strlen(BYTE_ORDER_MARK);
        file->length -= strlen(BYTE_ORDER_MARK);
    }
    if (!file->length ||
        (file->bytes[file->length - 1] == '\n' && !memchr(file->bytes, '\r', file->length)))
        return true;

    char *plain = arena_alloc(arena, file->length + 2, 1);
    size_t length = 0;
    for (size_t i = 0; i < file->length; i++) {
        if (file->bytes[i] != '\r')
            plain[length++] = file->bytes[i];
        else if (file->bytes[i + 1] != '\n')
            plain[length++] = '\n';
    }
    if (plain[length - 1] != '\n')
        plain[length++] = '\n';
    file->bytes = plain;
    file->length = length;
    return true;
}

bool file_read_text(struct arena *arena, const char *path, struct file *file,
                    struct diagnostics *diag)
{
    return file_read(arena, path, file, diag) && file_normalize(arena, file, diag);
}

struct place file_place(const struct file *file, size_t offset)
{
    struct place place = {.file = file->name, .line = 1, .line_text = file->bytes};
    const char *const byte = file->bytes + offset, *newline = NULL;
    while ((newline = memchr(place.line_text, '\n', (size_t)(byte - place.line_text)))) {
        place.line++;
        place.line_text = newline + 1;
    }
    place.column = (uint32_t)(byte - place.line_text) + 1;
    return place;
}

struct place file_place_in_line(const struct file *file, uint32_t line, size_t offset)
{
    const char *start = file->bytes, *const end = start + file->length;
    for (uint32_t i = 1; i < line && start; i++) {
        start = memchr(start, '\n', (size_t)(end - start));
        start = start ? start + 1 : NULL;
    }
    return (struct place){file->name, line, (uint32_t)offset + 1, line ? start : NULL};
}

static bool write_all(int descriptor, const char *bytes, size_t length)
{
    while (length) {
        const ssize_t put = TEMP_FAILURE_RETRY(write(descriptor, bytes, length));
        if (put < 0)
            return false;
        bytes += put;
        length -= (size_t)put;
    }
    return true;
}

static bool write_and_close(const char *path, int flags, const void *bytes, size_t length)
{
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
    if (descriptor < 0)
        return false;
    const bool written = write_all(descriptor, bytes, length);
    return close(descriptor) == 0 && written;
}

static bool replace(const char *path, const void *bytes, size_t length)
{
    const char *slash = strrchr(path, '/');
    snprintf(unfinished_output, sizeof unfinished_output, "%.*s.pim-%ld.tmp",
             slash ? (int)(slash + 1 - path) : 0, path, (long)getpid());
    unlink(unfinished_output);
    const bool ok = write_and_close(unfinished_output, O_EXCL, bytes, length) &&
                    rename(unfinished_output, path) == 0;
    const int cause = errno;
    if (!ok)
        unlink(unfinished_output);
    unfinished_output[0] = '\0';
    errno = cause;
    return ok;
}

bool file_write(const char *path, const void *bytes, size_t length, struct diagnostics *diag)
{
    if (strcmp(path, "-") == 0)
        return write_all(STDOUT_FILENO, bytes, length) ||
               diag_error(diag, "cannot write to standard output: %s", strerror(errno));
    struct stat status;
    const bool special = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    return (special ? write_and_close(path, O_TRUNC, bytes, length)
                    : replace(path, bytes, length)) ||
           diag_error(diag, "cannot write '%s': %s", path, strerror(errno));
}

void file_discard(const char *path)
{
    struct stat status;
    if (strcmp(path, "-") != 0 && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

bool file_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

const char *temporary_path(struct arena *arena, const char *name, struct diagnostics *diag)
{
    static unsigned serial;
    if (!temporary_directory[0]) {
        const char *parent = getenv("TMPDIR");
        parent = parent && *parent ? parent : "/tmp";
        char *pattern = arena_printf(arena, "%s/pim-XXXXXX", parent);
        if (!mkdtemp(pattern)) {
            diag_error(diag, "cannot make a temporary directory in '%s': %s", parent,
                       strerror(errno));
            return NULL;
        }
        snprintf(temporary_directory, sizeof temporary_directory, "%s", pattern);
    }
    return arena_printf(arena, "%s/%u-%s", temporary_directory, serial++, name);
}

void temporaries_disown(void)
{
    temporary_directory[0] = '\0';
}

void temporaries_remove(void)
{
    if (unfinished_output[0])
        unlink(unfinished_output);
    if (!temporary_directory[0])
        return;
    /* readdir allocates, which a signal handler may not. */
    const int directory = open(temporary_directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    alignas(struct dirent64) char entries[4096];
    for (ssize_t filled = 0; (filled = getdents64(directory, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < filled;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            unlinkat(directory, entry->d_name, 0);
            at += entry->d_reclen;
        }
    }
    close(directory);
    rmdir(temporary_directory);
    temporary_directory[0] = '\0';
}
