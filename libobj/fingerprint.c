/* The 64-bit FNV-1a hash of the address and bytes of each section of host or PIM code.
   A build ID would not do: it is optional, and changes with the build's directory. */

#include "config.h"

#include "libobj/fingerprint.h"

#include "libisa/image.h"
#include "libobj/record.h"

#include <inttypes.h>
#include <string.h>

#define FNV_BASIS UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

static uint64_t mix(uint64_t hash, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ bytes[i]) * FNV_PRIME;
    return hash;
}

const char *object_fingerprint(struct object *object)
{
    uint64_t hash = FNV_BASIS;
    for (asection *section = object->bfd->sections; section; section = section->next) {
        const bool is_code = section->flags & SEC_CODE || section_holds_records(section) ||
                             strcmp(section->name, PIM_IMAGE_SECTION) == 0;
        const uint8_t *bytes = is_code ? object_section_bytes(object, section) : NULL;
        if (!bytes)
            continue;
        uint8_t address[8];
        bfd_putl64(section->vma, address);
        hash = mix(mix(hash, address, sizeof address), bytes, section->size);
    }
    return arena_printf(&object->arena, "%016" PRIx64, hash);
}
