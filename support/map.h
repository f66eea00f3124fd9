/* A hash table from byte strings to pointers. It keeps its own copy of each key. */

#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/arena.h"

/* Start one as {.arena = arena}. */
struct map {
    struct arena *arena;
    struct map_entry **slots;
    size_t count, capacity;
};

/* The value of KEY, or NULL. */
void *map_get(const struct map *map, const void *key, size_t length);

/* Where the value of KEY is kept, which never moves; NULL is in it if the key is new. */
void **map_slot(struct map *map, const void *key, size_t length);

#endif
