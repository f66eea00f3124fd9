/* One cube with its VPUs, for the tests to drive. */

#ifndef TESTSUITE_CUBE_RIG_H
#define TESTSUITE_CUBE_RIG_H

#include "sim/model/feed.h"
#include "sim/model/vpu.h"
#include "testsuite/unit.h"

/* On hmc2, the distances from a block to the next in its vault, and in its bank. */
enum { BLOCK = 256, SAME_VAULT = 8192, SAME_BANK = 131072 };

#define NO_REFRESH "dram.trefi_ps=0\n"

extern struct rig {
    struct pim_machine machine;
    struct cube cube;
    struct vpus vpus;
    struct feed feed;
} rig;

/* Starts again at time 0, on the default machine with SETTINGS applied. */
void rig_start(const char *settings);

/* A number below LIMIT, from the sequence that rig_seed began. */
uint64_t rig_random(uint64_t limit);
void rig_seed(int seed);

void add_bounds(Suite *suite);
void add_lanes(Suite *suite);
void add_physics(Suite *suite);
void add_vpus(Suite *suite);

#endif
