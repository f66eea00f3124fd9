/* SPDX-License-Identifier: MIT */
/* The shared library's exports. It comes just before the C library in the dynamic linker's
   search, so any other allocator takes precedence. A static link never pulls this file.

   They are functions, not aliases made by the linker, so that Valgrind replaces them. */

#include "config.h"

#include "sim/place/heap.h"

__typeof__(__wrap_malloc) malloc;
__typeof__(__wrap_calloc) calloc;
__typeof__(__wrap_realloc) realloc;
__typeof__(__wrap_memalign) memalign, aligned_alloc;
__typeof__(__wrap_posix_memalign) posix_memalign;

void *malloc(size_t bytes)
{
    return __wrap_malloc(bytes);
}

void *calloc(size_t count, size_t size)
{
    return __wrap_calloc(count, size);
}

void *realloc(void *block, size_t bytes)
{
    return __wrap_realloc(block, bytes);
}

void *memalign(size_t alignment, size_t bytes)
{
    return __wrap_memalign(alignment, bytes);
}

void *aligned_alloc(size_t alignment, size_t bytes)
{
    return __wrap_aligned_alloc(alignment, bytes);
}

int posix_memalign(void **result, size_t alignment, size_t bytes)
{
    return __wrap_posix_memalign(result, alignment, bytes);
}
