/* The constants are those of Fowler, Noll and Vo. */

#include "support/digest.h"

#include <inttypes.h>
#include <string.h>

struct digest digest_start(void)
{
    struct digest digest = {UINT64_C(0x6c62272e07bb0142)};
    digest.value = digest.value << 64 | UINT64_C(0x62b821756295c58d);
    return digest;
}

static struct digest mix(struct digest digest, const unsigned char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        digest.value ^= bytes[i];
        digest.value = (digest.value << 88) + digest.value * 0x13b;
    }
    return digest;
}

void digest_add(struct digest *digest, const void *bytes, size_t length)
{
    *digest = mix(mix(*digest, bytes, length), (const unsigned char *)&length, sizeof length);
}

void digest_add_string(struct digest *digest, const char *string)
{
    digest_add(digest, string, strlen(string));
}

const char *digest_spell(struct arena *arena, struct digest digest)
{
    return arena_printf(arena, "%016" PRIx64 "%016" PRIx64, (uint64_t)digest.value,
                        (uint64_t)(digest.value >> 64));
}
