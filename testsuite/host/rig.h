/* A core of the default machine, over a memory that always takes the same time. So
   every expected figure can be worked out by hand. */

#ifndef TESTSUITE_HOST_RIG_H
#define TESTSUITE_HOST_RIG_H

#include "sim/model/core.h"
#include "sim/model/cube.h"
#include "testsuite/unit.h"

enum { MEMORY_PS = 50000, LINE = CORE_LINE_BYTES, PAGE = 4096, KIB = 1024, MIB = 1 << 20 };

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define BIT(number) (UINT64_C(1) << (number))
#define RAX BIT(CORE_GENERAL)
#define RCX BIT(CORE_GENERAL + 1)
#define XMM(number) BIT(CORE_VECTOR + (number))
#define FLAGS BIT(CORE_FLAGS)

#define ASSERT_NEAR(value, expected) ck_assert_double_eq_tol(value, expected, 0.02 * (expected))

extern struct pim_machine machine;
extern struct core *core;
extern struct core_counters counters;
extern uint64_t requests; /* that reached memory */

/* Starts afresh, with SETTINGS applied to the default machine. */
void start(const char *settings);
void finish(void);

/* The result lasts until the next call. */
const struct core_block *prepare(const struct core_instruction *instructions, size_t count);

/* Loads or stores 8 bytes, and lets that end. Returns the cycles that it took. */
double load(uint64_t address);
double store(uint64_t address);

double cycles_since(uint64_t time);
double memory_cycles(void); /* of a load that misses every cache */

TCase *cache_tests(void), *chain_tests(void), *coherence_tests(void), *miss_tests(void);

#endif
