/* Each key has a directory, with a lock and a result. A result is a list of fields,
   each a line with its length and then its bytes, after a line with their digest. So
   one that a crash or a full disk has cut short is never taken for whole. */

#include "config.h"

#include "driver/sweep/store.h"

#include "driver/sweep/watch.h"
#include "driver/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADING "pim-compare result 1"

enum { FIELD_STATUS, FIELD_REPORT, FIELD_SAID, FIELD_OUTPUT, FIELD_ERRORS, FIELD_DATA };

static bool make_directory(const char *path, struct diagnostics *diag)
{
    struct stat status;
    if (mkdir(path, 0777) == 0)
        return true;
    const int cause = errno;
    return (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) ||
           diag_error(diag, "cannot make the directory '%s': %s", path, strerror(cause));
}

bool store_create(struct arena *arena, const char *store, struct diagnostics *diag)
{
    for (const char *at = store; *at && (at = strchr(at + 1, '/'));)
        if (!make_directory(arena_strndup(arena, store, (size_t)(at - store)), diag))
            return false;
    return make_directory(store, diag);
}

bool store_lock(struct arena *arena, const char *store, const char *key, struct diagnostics *diag)
{
    if (!make_directory(arena_printf(arena, "%s/%s", store, key), diag))
        return false;
    const char *path = arena_printf(arena, "%s/%s/lock", store, key);
    const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0)
        return diag_error(diag, "cannot write '%s': %s", path, strerror(errno));
    /* On a file system without locks, two processes may merely do the same work. */
    (void)TEMP_FAILURE_RETRY(flock(lock, LOCK_EX));
    return true;
}

static const char *result_path(struct arena *arena, const char *store, const char *key)
{
    return arena_printf(arena, "%s/%s/result", store, key);
}

static const char *heading_for(struct arena *arena, const char *key, const char *body,
                               size_t length)
{
    struct digest digest = digest_start();
    digest_add_string(&digest, key);
    digest_add(&digest, body, length);
    return arena_printf(arena, HEADING " %s\n", digest_spell(arena, digest));
}

static void put_field(struct text *text, const char *bytes, size_t length)
{
    text_printf(text, "%zu\n", length);
    text_append(text, bytes ? bytes : "", length);
    text_puts(text, "\n");
}

static void put_string(struct text *text, const char *string)
{
    put_field(text, string, strlen(string));
}

bool store_save(struct arena *arena, const char *store, const char *key,
                const struct record *record, struct diagnostics *diag)
{
    const struct run *run = &record->run;
    struct text body = {.arena = arena}, whole = body;
    char *report = run->report ? json_dumps(run->report, JSON_COMPACT) : NULL;
    put_string(&body, arena_printf(arena, "%d", run->status));
    put_string(&body, report ? report : "");
    free(report);
    put_string(&body, record->said);
    put_field(&body, run->output.bytes, run->output.length);
    put_field(&body, run->errors.bytes, run->errors.length);
    VECTOR_EACH(word, &record->data)
        put_string(&body, *word);
    text_puts(&whole, heading_for(arena, key, body.bytes, body.length));
    text_append(&whole, body.bytes, body.length);
    return file_write(result_path(arena, store, key), whole.bytes, whole.length, diag);
}

typedef VECTOR(struct file) field_list;

static bool read_fields(struct arena *arena, const char *key, const struct file *file,
                        field_list *fields)
{
    const char *const end = file->bytes + file->length, *at = strchr(file->bytes, '\n');
    if (!at || !skip_prefix(file->bytes, heading_for(arena, key, at + 1, (size_t)(end - at - 1))))
        return false;
    for (at++; at < end;) {
        char *rest = NULL;
        const size_t length = strtoul(at, &rest, 10);
        if (*rest != '\n' || length >= (size_t)(end - rest - 1))
            return false;
        char *bytes = memcpy(arena_alloc(arena, length + 1, 1), rest + 1, length);
        VECTOR_PUSH(arena, fields, {file->name, bytes, length});
        at = rest + length + 2;
    }
    return fields->count >= FIELD_DATA;
}

bool store_load(struct arena *arena, const char *store, const char *key, struct record *record)
{
    struct diagnostics unheard = {.tool = "", .text.arena = arena};
    struct file file;
    field_list list = {0};
    *record = (struct record){.said = ""};
    if (!file_read(arena, result_path(arena, store, key), &file, &unheard) ||
        !read_fields(arena, key, &file, &list))
        return false;
    const struct file *fields = list.items;
    string_list data = {0};
    for (size_t i = FIELD_DATA; i + 1 < list.count; i += 2) {
        if (strcmp(file_digest(arena, fields[i].bytes), fields[i + 1].bytes) != 0)
            return false;
        add_argument(arena, &data, fields[i].bytes);
        add_argument(arena, &data, fields[i + 1].bytes);
    }
    *record = (struct record){{fields[FIELD_OUTPUT], fields[FIELD_ERRORS],
                               (int)strtol(fields[FIELD_STATUS].bytes, NULL, 10),
                               json_loads(fields[FIELD_REPORT].bytes, 0, NULL)},
                              fields[FIELD_SAID].bytes,
                              data};
    return true;
}
