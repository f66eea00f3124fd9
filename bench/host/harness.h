/* What the survey and the validation loops share. None of it is probed. */

#ifndef BENCH_HOST_HARNESS_H
#define BENCH_HOST_HARNESS_H

#include <stddef.h>
#include <stdint.h>

enum { LINE = 64, KIB = 1 << 10, MIB = 1 << 20 };

/* This thread's CPU time. */
double now_ns(void);

/* Zeroed memory, in huge pages where the system allows: the model has no TLB. */
void *allocate(size_t bytes);

/* The numbers below COUNT, in an order that is the same on every run. */
uint32_t *shuffled(size_t count);

/* Links the lines of MEMORY into one cycle that no prefetcher can follow. */
void *link_lines(void *memory, size_t bytes);

#endif
