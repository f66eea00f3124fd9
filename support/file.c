/* An input is read whole, whatever it is: a file, a pipe or a device. */

#include "config.h"

#include "support/file.h"

#include "support/limit.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* NULL, or the cause of a failure. */
static const char *read_all(struct arena *arena, int descriptor, struct file *file)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return strerror(errno);
    const enum limit limit = status.st_size ? LIMIT_FILE : LIMIT_STREAM;
    const uint64_t most = limit_value(limit);
    size_t capacity = (size_t)status.st_size + 4096, length = 0;
    char *bytes = (uint64_t)status.st_size <= most ? arena_alloc(arena, capacity, 1) : NULL;
    while (bytes && length <= most) {
        if (length + 1 == capacity) {
            capacity = 2 * capacity < most ? 2 * capacity : most + 2;
            bytes = memcpy(arena_alloc(arena, capacity, 1), bytes, length);
        }
        const ssize_t got =
            TEMP_FAILURE_RETRY(read(descriptor, bytes + length, capacity - length - 1));
        if (got <= 0) {
            file->bytes = bytes;
            file->length = length;
            return got ? strerror(errno) : NULL;
        }
        length += (size_t)got;
    }
    return arena_printf(arena, "it is too long (%s)", limit_advice(limit).text);
}

bool file_read(struct arena *arena, const char *path, struct file *file, struct diagnostics *diag)
{
    const bool standard = strcmp(path, "-") == 0;
    file->name = standard ? "{standard input}" : path;
    const int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    const char *cause = descriptor < 0 ? strerror(errno) : read_all(arena, descriptor, file);
    if (!standard && descriptor >= 0)
        close(descriptor);
    return !cause || diag_error(diag, "cannot read '%s': %s", file->name, cause);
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

bool is_regular_file(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}
