/* SPDX-License-Identifier: MIT */
/* What the simulator needs of the system. It may run anywhere in the program,
   even in a signal handler that interrupted malloc, so none of this takes a lock,
   sets errno or is a cancellation point. */

#ifndef SIM_RUNTIME_SYSTEM_H
#define SIM_RUNTIME_SYSTEM_H

#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

/* Even in a library that dlopen loads, reaching such a variable calls nothing. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

enum { PAGE_BYTES = 4096 };

/* Returns the negated error number on failure. */
long pimsim_syscall(long number, long a, long b, long c, long d, long e, long f);

#define SYSCALL(name, ...) SYSCALL_PADDED(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define SYSCALL_PADDED(number, a, b, c, d, e, f, ...)                                              \
    pimsim_syscall(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* Both give zeroed memory that is never freed, or end the program. The first is
   for large areas, whose pages cost nothing until they are used. */
void *pimsim_map(size_t bytes) __attribute__((returns_nonnull));
void *pimsim_allocate(size_t bytes) __attribute__((returns_nonnull));

_Noreturn void pimsim_refuse_memory(size_t bytes);

static inline uintptr_t round_up(uintptr_t value, uintptr_t power_of_two)
{
    return (value + power_of_two - 1) & -power_of_two;
}

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

#endif
