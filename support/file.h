/* Reading inputs whole, and writing outputs so that a failure leaves nothing.
   The path "-" is standard input or standard output. */

#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H

#include "support/diag.h"

struct file {
    const char *name;  /* for diagnostics */
    const char *bytes; /* followed by a NUL */
    size_t length;
};

bool file_read(struct arena *arena, const char *path, struct file *file, struct diagnostics *diag);

/* Can it be read more than once? Not if it is "-". */
bool is_regular_file(const char *path);

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Refuses UTF-16 and UTF-32 by name, with or without a mark. Four bytes are enough. */
bool file_check_encoding(const struct file *file, struct diagnostics *diag);

/* Checks that, and makes text as people save it plain: no byte order mark, LF for CRLF
   and CR, and a last newline. Line numbers stay. */
bool file_normalize(struct arena *arena, struct file *file, struct diagnostics *diag);

/* file_read, then file_normalize. */
bool file_read_text(struct arena *arena, const char *path, struct file *file,
                    struct diagnostics *diag);

/* The place of the byte at OFFSET, or of a line (from 1) and an offset in it. */
struct place file_place(const struct file *file, size_t offset);
struct place file_place_in_line(const struct file *file, uint32_t line, size_t offset);

/* Replaces a regular file in one step; a device or a pipe is written in place. */
bool file_write(const char *path, const void *bytes, size_t length, struct diagnostics *diag);

/* Removes an output after a failure, if it is a regular file. */
void file_discard(const char *path);

/* The same for one that is half written. Behind a symbolic link, the file is emptied. */
void file_abandon(const char *path);

/* An output that is written bit by bit, or by a child. Should the tool be interrupted or
   exit between these two calls, it is abandoned. PATH may be NULL. */
struct unfinished {
    const char *path;
    struct unfinished *volatile earlier;
};
void file_begin(struct unfinished *output, const char *path);
void file_end(const struct unfinished *output);

/* Do both paths name one regular file? */
bool file_same(const char *a, const char *b);

/* False, reported, if writing OUTPUT would destroy INPUT. Either may be NULL. */
bool file_spares_input(const char *output, const char *input, struct diagnostics *diag);

/* A path for a temporary file ending in NAME, in a private directory; NULL on failure. */
const char *temporary_path(struct arena *arena, const char *name, struct diagnostics *diag);

/* After a fork: leaves that directory to the parent, so that the child makes its own. */
void temporaries_disown(void);

/* Removes that directory, and any output half written. Safe in a signal handler. */
void temporaries_remove(void);

/* Visits each entry, "." and ".." too. Safe in a signal handler. */
void directory_each(const char *path, void (*visit)(int directory, const char *name, void *data),
                    void *data);

#endif
