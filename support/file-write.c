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

static char temporary_directory[PATH_MAX];
static struct unfinished *volatile newest_unfinished;

void file_begin(struct unfinished *output, const char *path)
{
    *output = (struct unfinished){path, newest_unfinished};
    __atomic_signal_fence(__ATOMIC_RELEASE);
    newest_unfinished = output;
}

void file_end(const struct unfinished *output)
{
    struct unfinished *volatile *link = &newest_unfinished;
    while (*link && *link != output)
        link = &(*link)->earlier;
    if (*link)
        *link = output->earlier;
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
    char beside[PATH_MAX];
    if (snprintf(beside, sizeof beside, "%.*s.pim-%ld.tmp", (int)(base_name(path) - path), path,
                 (long)getpid()) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    struct unfinished unfinished;
    file_begin(&unfinished, beside);
    unlink(beside);
    const bool ok = write_and_close(beside, O_EXCL, bytes, length) && rename(beside, path) == 0;
    const int cause = errno;
    if (!ok)
        unlink(beside);
    file_end(&unfinished);
    errno = cause;
    return ok;
}

static bool write_in_place(const char *path, const void *bytes, size_t length)
{
    struct unfinished unfinished;
    file_begin(&unfinished, path);
    const bool ok = write_and_close(path, O_TRUNC, bytes, length);
    const int cause = errno;
    if (!ok)
        file_abandon(path);
    file_end(&unfinished);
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
    return (special ? write_in_place : replace)(path, bytes, length) ||
           diag_error(diag, "cannot write '%s': %s", path, strerror(errno));
}

void file_discard(const char *path)
{
    struct stat status;
    if (strcmp(path, "-") != 0 && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

void file_abandon(const char *path)
{
    struct stat status;
    file_discard(path);
    /* A symbolic link is the user's, so it stays. /dev/stdout may lead to another's log. */
    if (strcmp(path, "-") != 0 && !skip_prefix(path, "/dev/") && !skip_prefix(path, "/proc/") &&
        stat(path, &status) == 0 && S_ISREG(status.st_mode))
        (void)!truncate(path, 0);
}

bool file_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool file_spares_input(const char *output, const char *input, struct diagnostics *diag)
{
    return !output || !input || !file_same(input, output) ||
           diag_error(diag, "the output would overwrite the input '%s'", input);
}

const char *temporary_path(struct arena *arena, const char *name, struct diagnostics *diag)
{
    static unsigned serial;
    if (!temporary_directory[0]) {
        const char *parent = getenv("TMPDIR");
        parent = parent && *parent ? parent : "/tmp";
        /* A relative name might pass for an option, or be lost by a child's chdir. */
        char absolute[PATH_MAX];
        if (!realpath(parent, absolute) ||
            snprintf(temporary_directory, PATH_MAX, "%s/pim-XXXXXX", absolute) < 0 ||
            !mkdtemp(temporary_directory)) {
            temporary_directory[0] = '\0';
            diag_error(diag, "cannot make a temporary directory in '%s': %s", parent,
                       strerror(errno));
            return NULL;
        }
    }
    return arena_printf(arena, "%s/%u-%s", temporary_directory, serial++, name);
}

void temporaries_disown(void)
{
    temporary_directory[0] = '\0';
    newest_unfinished = NULL;
}

/* readdir allocates, which a signal handler may not. */
void directory_each(const char *path, void (*visit)(int directory, const char *name, void *data),
                    void *data)
{
    const int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return;
    alignas(struct dirent64) char entries[4096];
    for (ssize_t filled = 0; (filled = getdents64(directory, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < filled;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            visit(directory, entry->d_name, data);
            at += entry->d_reclen;
        }
    }
    close(directory);
}

static void remove_entry(int directory, const char *name, void *data)
{
    (void)data;
    unlinkat(directory, name, 0);
}

void temporaries_remove(void)
{
    for (const struct unfinished *output = newest_unfinished; output; output = output->earlier)
        if (output->path)
            file_abandon(output->path);
    if (!temporary_directory[0])
        return;
    directory_each(temporary_directory, remove_entry, NULL);
    rmdir(temporary_directory);
    temporary_directory[0] = '\0';
}
