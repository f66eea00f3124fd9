/* SPDX-License-Identifier: MIT */
/* Raw system calls, and an arena that any thread or signal handler may use at any time. */

#include "config.h"

#include "sim/runtime/system.h"

#include "sim/runtime/failure.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { CHUNK_BYTES = 1 << 20, CACHE_LINE_BYTES = 64 };

struct chunk {
    atomic_size_t used;
    _Alignas(CACHE_LINE_BYTES) char bytes[CHUNK_BYTES - CACHE_LINE_BYTES];
};

long pimsim_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

void pimsim_refuse_memory(size_t bytes)
{
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    SYSCALL(getrlimit, RLIMIT_AS, &limit);
    pimsim_refuse(NULL, "out of memory for the simulator (%zu bytes)%s", bytes,
                  limit.rlim_cur == RLIM_INFINITY ? ""
                                                  : "; the address space has a limit (ulimit -v)");
}

void *pimsim_map(size_t bytes)
{
    const long area = SYSCALL(mmap, NULL, bytes, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (area < 0)
        pimsim_refuse_memory(bytes);
    /* Huge pages would make sparse areas dense. */
    SYSCALL(madvise, area, bytes, MADV_NOHUGEPAGE);
    return (void *)area;
}

void *pimsim_allocate(size_t bytes)
{
    static struct chunk *_Atomic newest;
    if (bytes > CHUNK_BYTES / 2)
        return pimsim_map(bytes);
    bytes = round_up(bytes, CACHE_LINE_BYTES);
    for (;;) {
        struct chunk *chunk = newest;
        if (chunk) {
            const size_t start = atomic_fetch_add(&chunk->used, bytes);
            if (start + bytes <= sizeof chunk->bytes)
                return chunk->bytes + start;
        }
        struct chunk *fresh = pimsim_map(sizeof *fresh);
        if (!atomic_compare_exchange_strong(&newest, &chunk, fresh))
            SYSCALL(munmap, fresh, sizeof *fresh);
    }
}
