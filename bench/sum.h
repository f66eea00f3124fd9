/* The job that the speed benchmarks race on: a = b + c, over 16 MiB arrays. */

#ifndef BENCH_SUM_H
#define BENCH_SUM_H

#include "race.h"

#include <stdint.h>

enum { LENGTH = (16 << 20) / sizeof(uint32_t) };
extern _Alignas(4096) uint32_t a[LENGTH], b[LENGTH], c[LENGTH];

/* As run_race, for runners that each compute that sum. */
bool race_sums(const struct runner *runners, size_t count);

#endif
