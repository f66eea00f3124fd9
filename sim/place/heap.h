/* SPDX-License-Identifier: MIT */
/* The placing allocators, under the names that the linker's --wrap gives a static program. */

#ifndef SIM_PLACE_HEAP_H
#define SIM_PLACE_HEAP_H

#include <stddef.h>

void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t bytes);
void *__wrap_memalign(size_t alignment, size_t bytes);
void *__wrap_aligned_alloc(size_t alignment, size_t bytes);
int __wrap_posix_memalign(void **result, size_t alignment, size_t bytes);

#endif
