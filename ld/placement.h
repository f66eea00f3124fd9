/* What the objects of a link allow to be placed, and a linker script that does it. */

#ifndef LD_PLACEMENT_H
#define LD_PLACEMENT_H

#include "ld/inputs.h"
#include "ld/request.h"

/* The functions that libpimplace stands in for. */
#define PLACED_ALLOCATORS "malloc calloc realloc memalign aligned_alloc posix_memalign"

struct placement {
    bool may_wrap_allocators; /* they are all in libc.a, and nothing else wraps them */
    const char *script;       /* its text; NULL if there is no static array to place */
};

struct placement placement_plan(struct arena *arena, const struct request *request,
                                const struct trace *trace);

#endif
