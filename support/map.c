/* Open addressing with linear probing, kept at most half full. */

#include "config.h"

#include "support/map.h"

#include <stdint.h>
#include <string.h>

struct map_entry {
    void *value;
    uint64_t hash;
    size_t length;
    char key[];
};

static uint64_t hash_bytes(const uint8_t *bytes, size_t length)
{
    uint64_t hash = length;
    for (size_t done = 0; done < length; done += sizeof hash) {
        uint64_t word = 0;
        if (length - done >= sizeof word)
            memcpy(&word, bytes + done, sizeof word);
        else
            memcpy(&word, bytes + done, length - done);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    hash *= UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}

static struct map_entry **find(const struct map *map, const void *key, size_t length, uint64_t hash)
{
    for (uint64_t probe = hash;; probe++) {
        struct map_entry **slot = &map->slots[probe & (map->capacity - 1)];
        if (!*slot || ((*slot)->hash == hash && (*slot)->length == length &&
                       memcmp((*slot)->key, key, length) == 0))
            return slot;
    }
}

static void grow(struct map *map)
{
    const struct map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->slots = ARENA_NEW(map->arena, struct map_entry *, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        struct map_entry *entry = old.slots[i];
        if (entry)
            *find(map, entry->key, entry->length, entry->hash) = entry;
    }
}

void *map_get(const struct map *map, const void *key, size_t length)
{
    if (!map->count)
        return NULL;
    const struct map_entry *entry = *find(map, key, length, hash_bytes(key, length));
    return entry ? entry->value : NULL;
}

void **map_slot(struct map *map, const void *key, size_t length)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    const uint64_t hash = hash_bytes(key, length);
    struct map_entry **slot = find(map, key, length, hash);
    if (!*slot) {
        *slot = arena_alloc(map->arena, 1, sizeof **slot + length);
        (*slot)->hash = hash;
        (*slot)->length = length;
        memcpy((*slot)->key, key, length);
        map->count++;
    }
    return &(*slot)->value;
}
