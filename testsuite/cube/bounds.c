/* Patterns whose time follows from hmc2's parameters by arithmetic. Times here are in
   DRAM cycles of 800 ps: 35 to a request's first data, and 32 for a block's data. */

#include "testsuite/cube/rig.h"

#define CYCLES(count) (UINT64_C(800) * (count))

enum { N = 4096 };

static const struct stream {
    uint32_t stride, bytes;
    bool writes;
    uint32_t outstanding, cycles;
} streams[] = {
    /* The busiest bus. */
    {BLOCK, BLOCK, false, 0, 35 + 32 * N / 32},
    {BLOCK, BLOCK, true, 0, 35 + 32 * N / 32},
    {2 * BLOCK, BLOCK, false, 0, 35 + 32 * N / 16},
    {SAME_VAULT, BLOCK, false, 0, 35 + 32 * N},
    {SAME_VAULT, BLOCK, true, 0, 35 + 32 * N},
    /* One bank: tRCD + data + tRTP + tRP, or tRCD + tCWL + data + tWR + tRP, or tRAS + tRP. */
    {SAME_BANK, BLOCK, false, 0, 67 + 76 * (N - 1)},
    {SAME_BANK, BLOCK, true, 0, 67 + 102 * (N - 1)},
    {SAME_BANK, 32, false, 0, 39 + 51 * (N - 1)},
    /* Latency. */
    {BLOCK, BLOCK, false, 1, 67 * N},
    {BLOCK, BLOCK, true, 1, 67 * N},
    {BLOCK, 4, false, 1, 39 * N},
    {BLOCK, BLOCK, false, 4, 67 * N / 4},
};

static uint64_t time_of(struct stream stream, const char *settings)
{
    rig_start(settings);
    rig.feed.outstanding = stream.outstanding;
    for (uint64_t i = 0; i < N; i++)
        pimsim_feed(&rig.feed, i * stream.stride, stream.bytes, stream.writes, 0);
    return pimsim_cube_drain(&rig.cube);
}

START_TEST(a_stream_meets_its_bound_exactly)
{
    ck_assert_uint_eq(time_of(streams[_i], NO_REFRESH), CYCLES(streams[_i].cycles));
}
END_TEST

START_TEST(short_requests_wait_for_the_window_of_four_rows)
{
    ck_assert_uint_eq(time_of((struct stream){SAME_VAULT, 32, false, 0, 0}, NO_REFRESH),
                      CYCLES(39) + CYCLES(27) * (N - 1) / 4);
}
END_TEST

START_TEST(each_refresh_costs_its_time_and_a_row_cycle)
{
    const uint64_t time = time_of((struct stream){SAME_VAULT, BLOCK, false, 0, 0}, "");
    ck_assert_uint_eq(time, CYCLES(35 + 32 * N) + time / CYCLES(9364) * CYCLES(420 + 51));
}
END_TEST

START_TEST(a_request_during_a_refresh_waits_for_its_end)
{
    rig_start("");
    pimsim_feed(&rig.feed, 0, BLOCK, false, CYCLES(3 * 9364 + 100));
    ck_assert_uint_eq(pimsim_cube_drain(&rig.cube), CYCLES(3 * 9364 + 420 + 51 + 67));
}
END_TEST

START_TEST(a_read_after_a_write_waits_for_the_bus_to_turn)
{
    rig_start(NO_REFRESH);
    pimsim_feed(&rig.feed, 0, BLOCK, true, 0);
    pimsim_feed(&rig.feed, SAME_VAULT, BLOCK, false, CYCLES(1));
    ck_assert_uint_eq(pimsim_cube_drain(&rig.cube), CYCLES(67 + 3 + 17 + 32));
}
END_TEST

START_TEST(a_request_overtakes_one_that_waits_for_its_bank)
{
    rig_start(NO_REFRESH);
    pimsim_feed(&rig.feed, 0, BLOCK, false, 0);
    pimsim_feed(&rig.feed, SAME_BANK, BLOCK, false, 0);
    pimsim_feed(&rig.feed, SAME_VAULT, BLOCK, false, 0);
    ck_assert_uint_eq(pimsim_cube_drain(&rig.cube), CYCLES(67 + 76));
}
END_TEST

/* Served strictly in order, every write would add a turn of 20 cycles: 21% in all. */
START_TEST(writes_share_turns_however_the_arrays_lie)
{
    rig_start(NO_REFRESH);
    const uint64_t apart = (1 << 28) + (uint64_t)_i * SAME_VAULT;
    for (uint64_t i = 0; i < 3 * N; i++)
        pimsim_feed(&rig.feed, i % 3 * apart + i / 3 * SAME_VAULT, BLOCK, i % 3 == 2, 0);
    const uint64_t time = pimsim_cube_drain(&rig.cube), bus = CYCLES(32 * 3 * N);
    ck_assert_uint_gt(time, bus);
    ck_assert_uint_lt(time, bus + bus / 20);
}
END_TEST

START_TEST(the_host_pays_for_the_link_and_the_crossbar)
{
    rig_start(NO_REFRESH);
    /* A flit of 267 ps, 4.6 + 2.5 ns each way, and two bursts. */
    ck_assert_uint_eq(pimsim_cube_host_read(&rig.cube, 0, 64, 0), 267 + 14200 + CYCLES(35 + 8));
    ck_assert_uint_eq(rig.cube.activity->link_bytes, 16 + 80);
    ck_assert_uint_eq(rig.cube.activity->host_bytes[0], 64);
}
END_TEST

/* A block is 17 flits, which take 272 ns on each of two slow links. */
START_TEST(links_bound_the_host)
{
    rig_start("link.count=2\nlink.bytes_per_ns=1");
    uint64_t done = 0;
    for (uint64_t i = 0; i < N; i++)
        done = _i ? pimsim_cube_host_write(&rig.cube, i * BLOCK, BLOCK, 0)
                  : pimsim_cube_host_read(&rig.cube, i * BLOCK, BLOCK, 0);
    ck_assert_uint_ge(done, 272000 * N / 2);
    ck_assert_uint_le(done, 272000 * (N / 2 + 2));
}
END_TEST

void add_bounds(Suite *suite)
{
    TCase *tests = tcase_create("bounds");
    tcase_add_loop_test(tests, a_stream_meets_its_bound_exactly, 0,
                        sizeof streams / sizeof *streams);
    tcase_add_test(tests, short_requests_wait_for_the_window_of_four_rows);
    tcase_add_test(tests, each_refresh_costs_its_time_and_a_row_cycle);
    tcase_add_test(tests, a_request_during_a_refresh_waits_for_its_end);
    tcase_add_test(tests, a_read_after_a_write_waits_for_the_bus_to_turn);
    tcase_add_test(tests, a_request_overtakes_one_that_waits_for_its_bank);
    tcase_add_loop_test(tests, writes_share_turns_however_the_arrays_lie, 0, 16);
    tcase_add_test(tests, the_host_pays_for_the_link_and_the_crossbar);
    tcase_add_loop_test(tests, links_bound_the_host, 0, 2);
    suite_add_tcase(suite, tests);
}
