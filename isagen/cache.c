/* An entry is its contents and then their hash. It appears in one rename, so runs
   that race for it need no lock: each writes the same bytes, and readers see all or none. */

#include "config.h"

#include "isagen/cache.h"

#include "support/digest.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *digest(struct arena *arena, const char *bytes, size_t length)
{
    struct digest digest = digest_start();
    digest_add(&digest, bytes, length);
    return digest_spell(arena, digest);
}

/* The XDG specification says to ignore a relative path. */
static char *entry_path(struct arena *arena, const struct text *key)
{
    const char *root = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!root || *root != '/')
        root = home && *home == '/' ? arena_printf(arena, "%s/.cache", home) : NULL;
    return root
               ? arena_printf(arena, "%s/pimutils/%s", root, digest(arena, key->bytes, key->length))
               : NULL;
}

bool cache_get(struct arena *arena, const struct text *key, struct file *contents)
{
    struct diagnostics ignored = {.tool = "", .text.arena = arena};
    const char *path = entry_path(arena, key);
    if (!path || !file_read(arena, path, contents, &ignored) || contents->length < DIGEST_DIGITS)
        return false;
    contents->length -= DIGEST_DIGITS;
    return memcmp(contents->bytes + contents->length,
                  digest(arena, contents->bytes, contents->length), DIGEST_DIGITS) == 0;
}

void cache_put(struct arena *arena, const struct text *key, const struct file *contents)
{
    char *path = entry_path(arena, key);
    if (!path)
        return;
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    struct diagnostics ignored = {.tool = "", .text.arena = arena};
    struct text entry = {.arena = arena};
    text_append(&entry, contents->bytes, contents->length);
    text_puts(&entry, digest(arena, contents->bytes, contents->length));
    file_write(path, entry.bytes, entry.length, &ignored);
}
