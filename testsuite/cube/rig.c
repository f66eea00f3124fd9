/* The rig for the cube's unit tests, and their suite. */

#include "testsuite/cube/rig.h"

#include <string.h>

struct rig rig;

static uint64_t state;

void rig_start(const char *settings)
{
    struct pim_error error;
    memset(&rig, 0, sizeof rig);
    pim_machine_default(&rig.machine);
    if (!pim_machine_apply(&rig.machine, settings, strlen(settings), &error) ||
        !pim_machine_check(&rig.machine, &error))
        ck_abort_msg("%s", error.message);
    pimsim_cube_init(&rig.cube, &rig.machine);
    pimsim_vpus_init(&rig.vpus, &rig.machine);
    rig.feed.cube = &rig.cube;
}

void rig_seed(int seed)
{
    state = (uint64_t)seed;
}

uint64_t rig_random(uint64_t limit)
{
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (state >> 24) % limit;
}

Suite *unit_suite(void)
{
    Suite *suite = suite_create("cube");
    add_bounds(suite);
    add_lanes(suite);
    add_physics(suite);
    add_vpus(suite);
    return suite;
}
