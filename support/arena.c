/* An arena is a list of blocks, handed out from the front. Under
   AddressSanitizer each allocation is a block, so that overruns are caught. */

#include "config.h"

#include "support/arena.h"

#include "support/limit.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef ENABLE_SANITIZERS
enum { BLOCK_BYTES = 0 };
#else
enum { BLOCK_BYTES = 64 * 1024 };
#endif

struct arena_block {
    struct arena_block *next;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static void (*exhaustion_handler)(void) = abort;
static _Atomic size_t bytes_in_use; /* in all arenas */
static bool reached_limit;

void arena_on_exhaustion(void (*handler)(void))
{
    exhaustion_handler = handler;
}

bool arena_reached_limit(void)
{
    return reached_limit;
}

static _Noreturn void exhausted(void)
{
    exhaustion_handler();
    abort();
}

static char *add_block(struct arena *arena, size_t bytes)
{
    if (bytes_in_use + bytes > limit_value(LIMIT_MEMORY)) {
        reached_limit = true;
        exhausted();
    }
    struct arena_block *block = calloc(1, sizeof *block + bytes);
    if (!block)
        exhausted();
    bytes_in_use += block->size = bytes;
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        exhausted();
    if (bytes > BLOCK_BYTES / 4 || !BLOCK_BYTES)
        return add_block(arena, bytes);

    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->next || bytes > (size_t)(arena->end - arena->next)) {
        arena->next = add_block(arena, BLOCK_BYTES);
        arena->end = arena->next + BLOCK_BYTES;
    }
    arena->next += bytes;
    return arena->next - bytes;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *next = arena->blocks->next;
        bytes_in_use -= arena->blocks->size;
        free(arena->blocks);
        arena->blocks = next;
    }
    *arena = (struct arena){0};
}

void *arena_grow(struct arena *arena, const void *items, size_t *capacity, size_t size)
{
    const size_t old = *capacity;
    *capacity = old ? 2 * old : 4;
    void *larger = arena_alloc(arena, *capacity, size);
    return items ? memcpy(larger, items, old * size) : larger;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        exhausted();
    char *text = arena_alloc(arena, (size_t)length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}
