/* The lanes' model, against times worked out from hmc2's parameters. */

#include "sim/model/lane.h"
#include "testsuite/cube/rig.h"

#include <string.h>

enum {
    CYCLE = 800,
    LOCAL = 4400,
    REMOTE = 10000,
    ONE_BURST = 31200, /* at an idle vault, for a read or a write */
    ONE_BLOCK = 53600,
    QUADRANT = 8 * BLOCK,
    VECTOR = 32 /* elements in a block */
};

static struct lanes lanes;
static struct lane_figures figures;
static uint64_t cause_ps[CAUSE_COUNT];

static struct timed_lane *start(const char *settings)
{
    rig_start(settings);
    memset(&lanes, 0, sizeof lanes);
    memset(&figures, 0, sizeof figures);
    memset(cause_ps, 0, sizeof cause_ps);
    pimsim_lanes_init(&lanes, &rig.machine, &rig.cube);
    for (size_t i = 0; i < CUBE_MAX_LANES; i++) {
        lanes.lanes[i].figures = &figures;
        lanes.lanes[i].cause_ps = cause_ps;
    }
    return lanes.lanes;
}

static void ask(struct timed_lane *lane, enum lane_request_kind kind, uint64_t address,
                struct lane_elements elements)
{
    lane->requests[lane->request_count++] =
        (struct lane_request){.address = address,
                              .placed = cube_place(&rig.cube, address),
                              .bytes = elements.count * 8U,
                              .payload = elements.count * 8U,
                              .kind = (uint8_t)kind,
                              .elements = elements};
}

static void run_word(struct timed_lane *lane, uint32_t cycles, const struct lane_elements *use)
{
    lane->cycles = cycles;
    pimsim_lane_begin(&lanes, lane, use, use != NULL);
    while (!pimsim_lane_end(&lanes, lane))
        continue;
}

/* When a word that uses USE can begin. */
static uint64_t start_of_use(struct timed_lane *lane, uint32_t cycles, struct lane_elements use)
{
    run_word(lane, cycles, &use);
    return lane->clock - (uint64_t)cycles * CYCLE;
}

START_TEST(a_lone_load_takes_the_dram_and_the_way_there_and_back)
{
    static const struct {
        uint64_t address, latency;
        uint8_t elements;
    } cases[] = {
        {0, 50 * CYCLE, 1}, /* the report's quickest */
        {7 * BLOCK, ONE_BURST + 2 * LOCAL, 1},
        {0, ONE_BLOCK + 2 * LOCAL, VECTOR},
        {QUADRANT, ONE_BURST + 2 * (LOCAL + REMOTE), 1},
    };
    struct timed_lane *lane = start(NO_REFRESH);
    ask(lane, LANE_LOAD, cases[_i].address, (struct lane_elements){5, 0, cases[_i].elements});
    run_word(lane, 1, NULL);
    ck_assert_uint_eq(start_of_use(lane, 1, (struct lane_elements){5, 0, 1}), cases[_i].latency);
    ck_assert_uint_eq(figures.load_ps, cases[_i].latency);
    ck_assert_uint_eq(figures.state_ps[LANE_INTERLOCKED], cases[_i].latency - CYCLE);
}
END_TEST

START_TEST(other_work_hides_a_load)
{
    struct timed_lane *lane = start(NO_REFRESH);
    ask(lane, LANE_LOAD, 0, (struct lane_elements){5, 0, VECTOR});
    run_word(lane, VECTOR, NULL);
    /* The second shares its place in the table of arrivals. */
    run_word(lane, VECTOR, &(struct lane_elements){6, .is_swept = true});
    run_word(lane, VECTOR, &(struct lane_elements){5 + LANE_REGISTERS, .is_swept = true});
    run_word(lane, VECTOR, &(struct lane_elements){5, .is_swept = true});
    ck_assert_uint_eq(lane->clock, 4 * VECTOR * CYCLE);
}
END_TEST

START_TEST(a_word_waits_only_for_the_elements_that_it_needs)
{
    enum { NEAR = ONE_BURST + 2 * LOCAL, FAR = 4 * CYCLE + ONE_BURST + 2 * (LOCAL + REMOTE) };
    static const struct {
        struct lane_elements use;
        uint32_t cycles;
        uint64_t start;
    } cases[] = {
        {{5, 3, 1}, 8, NEAR},
        {{5, 4, 1}, 8, FAR},
        {{5, .is_swept = true}, 4, NEAR},
        {{5, .is_swept = true}, 8, FAR - 4 * CYCLE},
    };
    struct timed_lane *lane = start(NO_REFRESH);
    ask(lane, LANE_LOAD, QUADRANT - 32, (struct lane_elements){5, 0, 4});
    ask(lane, LANE_LOAD, QUADRANT, (struct lane_elements){5, 4, 4});
    run_word(lane, 8, NULL);
    ck_assert_uint_eq(start_of_use(lane, cases[_i].cycles, cases[_i].use), cases[_i].start);
}
END_TEST

START_TEST(a_full_queue_stalls_the_lane_until_its_oldest_request_is_done)
{
    struct timed_lane *lane = start(NO_REFRESH);
    for (uint32_t i = 0; i < 7; i++) {
        ck_assert_uint_eq(figures.state_ps[LANE_QUEUED], 0);
        ask(lane, LANE_LOAD, (uint64_t)i * BLOCK, (struct lane_elements){i, 0, VECTOR});
        run_word(lane, 1, NULL);
    }
    ck_assert_uint_eq(lane->clock, ONE_BLOCK + 2 * LOCAL + CYCLE);
}
END_TEST

START_TEST(a_store_with_add_reads_and_writes_at_the_vault_and_holds_no_lane)
{
    struct timed_lane *lane = start(NO_REFRESH);
    ask(lane, LANE_STORE_ADD, 0, (struct lane_elements){LANE_NO_REGISTER, 0, VECTOR});
    run_word(lane, VECTOR, NULL);
    ck_assert_uint_eq(lane->clock, VECTOR * CYCLE);
    pimsim_lane_drain(&lanes, lane);
    /* The write opens the row again, 60.8 ns after the read did. */
    ck_assert_uint_eq(lane->clock, (VECTOR - 1) * CYCLE + LOCAL + 60800 + ONE_BLOCK);
    ck_assert_uint_eq(rig.cube.activity->dram_bytes[0], 2 * BLOCK);
    ck_assert_uint_eq(rig.cube.activity->crossbar_bytes, BLOCK);
}
END_TEST

START_TEST(fetching_code_is_a_load_of_it)
{
    struct timed_lane *lane = start(NO_REFRESH);
    pimsim_lane_fetch(&lanes, lane, 0, 2 * BLOCK);
    ck_assert_uint_eq(lane->clock, ONE_BLOCK + 2 * LOCAL);
    ck_assert_uint_eq(figures.state_ps[LANE_FETCHING], lane->clock);
    ck_assert_uint_eq(rig.cube.activity->dram_bytes[1], BLOCK);
}
END_TEST

/* COUNT lanes move blocks as fast as they can, to or from the quadrant that is DISTANCE after
   their own. Returns GB/s. */
static double stream(const char *settings, uint32_t count, uint32_t distance,
                     enum lane_request_kind kind)
{
    enum { BLOCKS = 4096 };
    struct timed_lane *all = start(settings);
    uint64_t next[4] = {0}, end = 0, sum = 0, causes = 0;
    for (uint32_t i = 0; i < BLOCKS * count; i++) {
        struct timed_lane *lane = all;
        for (uint32_t k = 1; k < count; k++)
            lane = all[k].clock < lane->clock ? &all[k] : lane;
        pimsim_lane_end(&lanes, lane);
        const uint32_t quadrant = (lane->quadrant + distance) % 4;
        ask(lane, kind, local_address(quadrant, next[quadrant]++ * BLOCK),
            (struct lane_elements){kind == LANE_LOAD ? 0 : LANE_NO_REGISTER, 0, VECTOR});
        lane->cycles = 1;
        pimsim_lane_begin(&lanes, lane, NULL, 0);
    }
    for (struct timed_lane *lane = all; lane < all + count; lane++) {
        pimsim_lane_end(&lanes, lane);
        pimsim_lane_drain(&lanes, lane);
        end = later(end, lane->clock);
        sum += lane->clock;
    }
    for (size_t i = 0; i < CAUSE_COUNT; i++)
        causes += cause_ps[i];
    ck_assert_uint_eq(lane_time(&figures), sum);
    ck_assert_uint_eq(causes, sum);
    return 1000.0 * BLOCKS * count * BLOCK / (double)end;
}

START_TEST(a_stream_comes_close_to_its_narrowest_bound_and_never_passes_it)
{
    static const struct {
        const char *settings;
        uint32_t count, distance;
        enum lane_request_kind kind;
        double bound;
    } cases[] = {
        {NO_REFRESH, 1, 0, LANE_LOAD, 192 * 8 / 62.4},       /* a queue's bytes in each latency */
        {NO_REFRESH "lane.queue=1024", 1, 0, LANE_LOAD, 32}, /* its port */
        {NO_REFRESH, 8, 0, LANE_LOAD, 80},                   /* a quadrant's vaults */
        {NO_REFRESH, 8, 0, LANE_STORE, 80},
        {NO_REFRESH, 32, 0, LANE_LOAD, 320},
        {NO_REFRESH, 8, 1, LANE_LOAD, 32}, /* one link */
        {NO_REFRESH, 32, 2, LANE_STORE, 4 * 32},
    };
    const double rate =
        stream(cases[_i].settings, cases[_i].count, cases[_i].distance, cases[_i].kind);
    ck_assert_double_le(rate, cases[_i].bound);
    ck_assert_double_ge(rate, 0.97 * cases[_i].bound);
}
END_TEST

START_TEST(a_quadrant_s_addresses_fill_its_vaults_in_turn)
{
    rig_start("");
    const struct quadrants quadrants = quadrants_of(&rig.machine);
    for (uint64_t block = 0; block < 100; block++) {
        const uint64_t address = cube_place(&rig.cube, local_address(2, block * BLOCK + 5));
        ck_assert_uint_eq(cube_vault(&rig.cube, address), 16 + block % 8);
        ck_assert_uint_eq((address - LOCAL_ORIGIN) / SAME_VAULT, block / 8);
        ck_assert_uint_eq(address % BLOCK, 5);
        ck_assert_uint_eq(quadrant_at(&quadrants, address), quadrant_of_lane(&rig.machine, 23));
    }
}
END_TEST

void add_lanes(Suite *suite)
{
    TCase *tests = tcase_create("lanes");
    tcase_add_loop_test(tests, a_lone_load_takes_the_dram_and_the_way_there_and_back, 0, 4);
    tcase_add_test(tests, other_work_hides_a_load);
    tcase_add_loop_test(tests, a_word_waits_only_for_the_elements_that_it_needs, 0, 4);
    tcase_add_test(tests, a_full_queue_stalls_the_lane_until_its_oldest_request_is_done);
    tcase_add_test(tests, a_store_with_add_reads_and_writes_at_the_vault_and_holds_no_lane);
    tcase_add_test(tests, fetching_code_is_a_load_of_it);
    tcase_add_loop_test(tests, a_stream_comes_close_to_its_narrowest_bound_and_never_passes_it, 0,
                        7);
    tcase_add_test(tests, a_quadrant_s_addresses_fill_its_vaults_in_turn);
    suite_add_tcase(suite, tests);
}
