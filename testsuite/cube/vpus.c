/* The VPUs, driven as the simulator drives them. */

#include "testsuite/cube/rig.h"

#include <string.h>

enum { SITES = 4, LANE = 4, VPU_LANES = 64 };

static uint64_t now, stalls[SITES][CAUSE_COUNT], stalled;

static void note_stall(void *observer, uint32_t site, enum stall_cause cause, uint64_t length)
{
    (void)observer;
    stalls[site][cause] += length;
    stalled += length;
}

static void begin(const char *settings)
{
    rig_start(settings);
    rig.vpus.blame.observe = note_stall;
    memset(stalls, 0, sizeof stalls);
    now = stalled = 0;
}

static struct vpu_instruction make(enum vpu_kind kind, uint32_t site, uint32_t first,
                                   uint32_t count, uint64_t index)
{
    return (struct vpu_instruction){.kind = kind,
                                    .site = site,
                                    .lanes = count * VPU_LANES,
                                    .unit = -1,
                                    .has_result = kind != VPU_STORE,
                                    .anchor = {(uint16_t)first, (uint8_t)index, LANE}};
}

static void run(struct vpu_job job)
{
    pimsim_vpus_send(&rig.vpus, &job, now);
    now = pimsim_vpus_run(&rig.vpus, &rig.cube, &job);
}

/* The same bytes, as one access or as PARTS. */
static void run_access(struct vpu_instruction instruction, uint64_t address, uint32_t parts)
{
    struct access accesses[2];
    const uint32_t bytes = instruction.lanes * LANE / parts;
    for (uint32_t i = 0; i < parts; i++)
        accesses[i] = (struct access){0, address + (uint64_t)i * bytes, bytes, i * bytes, false};
    run((struct vpu_job){.instruction = &instruction,
                         .lanes = instruction.lanes,
                         .accesses = accesses,
                         .access_count = parts});
}

static void drain(void)
{
    now = pimsim_vpus_drain(&rig.vpus, &rig.cube, now);
}

/* Returns how much of the time the host spent on its own. */
static uint64_t run_random_program(int seed, uint32_t parts)
{
    static const char *const settings[] = {"", "vpu.queue=1", "vpu.issue_ps=0\nvpu.queue=256",
                                           "vpu.issue_ps=90000"};
    begin(settings[seed % 4]);
    rig_seed(seed);
    uint64_t own = 0;
    for (int i = 0; i < 2000; i++) {
        const uint32_t count = 1U << rig_random(6), groups = 32 / count;
        const enum vpu_kind kinds[] = {VPU_COMPUTE, VPU_FOLD, VPU_LOAD, VPU_LOAD, VPU_STORE};
        const enum vpu_kind kind = kinds[rig_random(5)];
        const uint32_t site = (uint32_t)rig_random(SITES);
        const uint32_t first = count * (uint32_t)rig_random(groups);
        struct vpu_instruction instruction = make(kind, site, first, count, rig_random(8));
        if (kind == VPU_LOAD || kind == VPU_STORE) {
            const uint64_t block = rig_random(1000);
            run_access(instruction, block * BLOCK + (rig_random(4) ? 0 : 16), parts);
        } else {
            instruction.cycles = (uint32_t)rig_random(20);
            instruction.answers_host = rig_random(50) == 0;
            instruction.sources[instruction.source_count++] =
                make(kind, site, count * (uint32_t)rig_random(groups), count, 0).anchor;
            run((struct vpu_job){.instruction = &instruction,
                                 .lanes = (uint32_t)rig_random(instruction.lanes + 1)});
        }
        const uint64_t pause = rig_random(10) ? 0 : rig_random(100000);
        now += pause;
        own += pause;
    }
    drain();
    return own;
}

START_TEST(every_stall_is_blamed_once_and_no_program_beats_a_bus)
{
    const uint64_t own = run_random_program(_i, 1);
    ck_assert_uint_eq(own + stalled, now);
    for (size_t i = 0; i < rig.machine.vaults; i++)
        ck_assert_uint_le(rig.cube.activity->dram_bytes[i] * 100, now);
}
END_TEST

START_TEST(the_short_cut_for_whole_blocks_changes_nothing)
{
    run_random_program(_i, 1);
    const uint64_t time = now;
    const struct activity activity = *rig.cube.activity;
    run_random_program(_i, 2);
    ck_assert_uint_eq(now, time);
    ck_assert_mem_eq(rig.cube.activity, &activity, sizeof activity);
}
END_TEST

static const struct {
    enum vpu_kind kind;
    uint32_t registers, stride;
    enum stall_cause cause;
} limits[] = {
    {VPU_LOAD, 8, SAME_VAULT, CAUSE_BANDWIDTH}, {VPU_STORE, 8, SAME_VAULT, CAUSE_BANDWIDTH},
    {VPU_LOAD, 8, SAME_BANK, CAUSE_BANK},       {VPU_STORE, 8, SAME_BANK, CAUSE_BANK},
    {VPU_LOAD, 1, SAME_VAULT, CAUSE_LATENCY},   {VPU_COMPUTE, 8, 0, CAUSE_ISSUE},
};

START_TEST(the_limit_is_named)
{
    begin(NO_REFRESH);
    for (uint64_t i = 0; i < 2000; i++)
        run_access(make(limits[_i].kind, 0, 0, 32, i % limits[_i].registers), i * limits[_i].stride,
                   1);
    drain();
    ck_assert_uint_gt(stalls[0][limits[_i].cause], now / 10 * 9);
}
END_TEST

START_TEST(the_host_stalls_only_for_a_full_queue_and_blames_what_filled_it)
{
    begin("vpu.queue=4\nvpu.issue_ps=0");
    struct vpu_instruction slow = make(VPU_COMPUTE, 1, 0, 1, 0), quick = slow;
    slow.cycles = 1000;
    quick.site = 2;
    run((struct vpu_job){.instruction = &slow, .lanes = 1});
    for (int i = 0; i < 4; i++)
        run((struct vpu_job){.instruction = &quick, .lanes = 1});
    ck_assert_uint_eq(now, 0);
    run((struct vpu_job){.instruction = &quick, .lanes = 1});
    ck_assert_uint_eq(now, 1000000);
    ck_assert_uint_eq(stalls[1][CAUSE_LATENCY], now);
}
END_TEST

START_TEST(work_behind_the_hosts_own_is_free)
{
    begin("");
    run_access(make(VPU_LOAD, 0, 0, 1, 0), 0, 1);
    now += 1000000;
    drain();
    ck_assert_uint_eq(stalled, 0);
}
END_TEST

START_TEST(an_access_waits_for_coherence)
{
    begin("");
    const struct vpu_instruction load = make(VPU_LOAD, 0, 0, 1, 0);
    run((struct vpu_job){.instruction = &load,
                         .lanes = 1,
                         .accesses = &(struct access){.bytes = LANE},
                         .access_count = 1,
                         .coherent = 500000});
    drain();
    ck_assert_uint_eq(stalls[0][CAUSE_COHERENCE], 500000);
    ck_assert_uint_eq(now, 500000 + 2 * 17100 + 31200);
}
END_TEST

void add_vpus(Suite *suite)
{
    TCase *tests = tcase_create("vpus");
    tcase_add_loop_test(tests, every_stall_is_blamed_once_and_no_program_beats_a_bus, 0, 20);
    tcase_add_loop_test(tests, the_short_cut_for_whole_blocks_changes_nothing, 0, 8);
    tcase_add_loop_test(tests, the_limit_is_named, 0, sizeof limits / sizeof *limits);
    tcase_add_test(tests, the_host_stalls_only_for_a_full_queue_and_blames_what_filled_it);
    tcase_add_test(tests, work_behind_the_hosts_own_is_free);
    tcase_add_test(tests, an_access_waits_for_coherence);
    suite_add_tcase(suite, tests);
}
