/* Arenas: a job allocates freely and releases everything in one call.

   Allocation cannot fail. When memory runs out, the handler that the program
   installed ends it, so no caller tests for NULL. */

#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct arena {
    struct arena_block *blocks;
    char *next, *end;
};

/* HANDLER must not return. Without one, exhaustion aborts. */
void arena_on_exhaustion(void (*handler)(void));

/* For that handler: was it LIMIT_MEMORY that refused, and not the system? */
bool arena_reached_limit(void);

/* Zeroed, and aligned for any type. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void arena_free(struct arena *arena);

char *arena_strdup(struct arena *arena, const char *text);
char *arena_strndup(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/* A growable array, empty when zeroed. Growing it moves its items. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

#define VECTOR_PUSH(arena, vector, ...)                                                            \
    do {                                                                                           \
        __typeof__(*(vector)->items) pushed_ = __VA_ARGS__;                                        \
        if (!(vector)->items || (vector)->count == (vector)->capacity)                             \
            (vector)->items =                                                                      \
                arena_grow(arena, (vector)->items, &(vector)->capacity, sizeof(pushed_));          \
        (vector)->items[(vector)->count++] = pushed_;                                              \
    } while (0)

/* Points ITEM at each item in turn. */
#define VECTOR_EACH(item, vector)                                                                  \
    for (__typeof__ (&*(vector)->items)(item) = (vector)->items;                                   \
         (item) && (item) < (vector)->items + (vector)->count; (item)++)

void *arena_grow(struct arena *arena, const void *items, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

#endif
