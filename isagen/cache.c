/* An entry is its contents and then their hash. It appears in one rename, so runs
   that race for it need no lock: each writes the same bytes, and readers see all or none. */

#include "config.h"

#include "isagen/cache.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DIGEST_LENGTH = 32 };

/* FNV-1a in 128 bits, as hexadecimal. */
static const char *digest(struct arena *arena, const char *bytes, size_t length)
{
    const __uint128_t prime = (__uint128_t)1 << 88 | 0x13b;
    __uint128_t hash = (__uint128_t)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * prime;
    return arena_printf(arena, "%016" PRIx64 "%016" PRIx64, (uint64_t)(hash >> 64), (uint64_t)hash);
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
    if (!path || !file_read(arena, path, contents, &ignored) || contents->length < DIGEST_LENGTH)
        return false;
    contents->length -= DIGEST_LENGTH;
    return memcmp(contents->bytes + contents->length,
                  digest(arena, contents->bytes, contents->length), DIGEST_LENGTH) == 0;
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
