/* How far misses overlap, and what the prefetcher adds. */

#include "config.h"

#include "testsuite/host/rig.h"

enum { ACCESSES = 20000, FAR = 5 * PAGE + LINE };

static const struct core_instruction plain_load = {.writes = RAX, .loads = 1, .access_bytes = 8};

static double cycles_per_access(const struct core_instruction *instruction, int64_t stride)
{
    const struct core_block *block = prepare(instruction, 1);
    const uint64_t before = pimsim_core_now(core);
    uint64_t address = BIT(30);
    for (size_t i = 0; i < ACCESSES; i++, address += (uint64_t)stride)
        pimsim_core_run(core, block, &address);
    return cycles_since(before) / ACCESSES;
}

START_TEST(addresses_that_come_from_loads_do_not_overlap)
{
    start("");
    struct core_instruction chase = plain_load;
    chase.address_reads = RAX;
    ASSERT_NEAR(cycles_per_access(&chase, FAR), memory_cycles());
}

static const struct {
    const char *settings;
    double in_flight;
} bounds[] = {
    {"host.fill_buffers = 10", 10},
    {"host.fill_buffers = 64\nhost.memory_requests = 20", 20},
    {"host.window = 4", 4},
};

START_TEST(independent_misses_overlap_up_to_a_bound)
{
    start(bounds[_i].settings);
    ASSERT_NEAR(cycles_per_access(&plain_load, FAR), memory_cycles() / bounds[_i].in_flight);
    ck_assert_uint_eq(counters.prefetches, 0);
}

START_TEST(the_window_counts_every_instruction)
{
    enum { BODY = 20, WINDOW = 105 };
    start("host.window = 105");
    const struct core_instruction body[BODY] = {plain_load};
    const struct core_block *block = prepare(body, BODY);
    for (uint64_t address = 0; address < (uint64_t)ACCESSES * FAR; address += FAR)
        pimsim_core_run(core, block, &address);
    const double in_flight = memory_cycles() * ACCESSES / cycles_since(0);
    ck_assert_double_eq_tol(in_flight, (double)WINDOW / BODY, 1);
}

START_TEST(stores_wait_only_when_their_buffer_is_full)
{
    start("host.store_buffer = 4");
    ck_assert_double_le(store(0), 1);
    const struct core_instruction plain_store = {.stores = 1, .access_bytes = 8};
    ASSERT_NEAR(cycles_per_access(&plain_store, FAR), memory_cycles() / 4);
}

START_TEST(a_gather_skips_masked_lanes_and_overlaps_the_rest)
{
    start("");
    const uint64_t lanes[] = {0, CORE_NO_ADDRESS, FAR, 2 * FAR};
    const struct core_instruction gather = {.loads = COUNT(lanes), .access_bytes = 8};
    ck_assert_ptr_eq(pimsim_core_run(core, prepare(&gather, 1), lanes), lanes + COUNT(lanes));
    ck_assert_uint_eq(counters.lines_read, 3);
    ASSERT_NEAR(cycles_since(0), memory_cycles());
}

static const int64_t strides[] = {LINE, -LINE, 3 * LINE, -5 * LINE};

START_TEST(a_stream_is_prefetched_across_pages)
{
    start("");
    cycles_per_access(&plain_load, strides[_i]);
    ck_assert_uint_le(counters.misses[1], 4);
    ck_assert_uint_le(counters.lines_read,
                      ACCESSES + machine.host.prefetch_lines + machine.host.request_bytes / LINE);
}

START_TEST(adjacent_lines_share_requests)
{
    start(_i ? "host.request_bytes = 256" : "host.request_bytes = 64");
    const double lines = (double)machine.host.request_bytes / LINE;
    cycles_per_access(&(struct core_instruction){.stores = 1, .access_bytes = 8}, -LINE);
    ASSERT_NEAR((double)requests, ACCESSES / lines);
    pimsim_core_yield(core, 0, BIT(31), false, 0);
    ASSERT_NEAR((double)requests, 2 * ACCESSES / lines);
}

START_TEST(prefetching_keeps_more_lines_in_flight)
{
    start("host.memory_requests = 16");
    ASSERT_NEAR(cycles_per_access(&plain_load, LINE), memory_cycles() / 16);
    start("host.prefetch_streams = 0");
    ASSERT_NEAR(cycles_per_access(&plain_load, LINE), memory_cycles() / machine.host.fill_buffers);
}

static double prefetched_share(uint64_t streams)
{
    start("host.prefetch_streams = 32");
    for (uint64_t offset = 0; offset < 16 * PAGE; offset += LINE)
        for (uint64_t i = 0; i < streams; i++)
            load(i * 16 * MIB + offset);
    return 1 - (double)counters.misses[1] / (double)counters.misses[0];
}

START_TEST(the_prefetcher_follows_only_so_many_streams)
{
    ck_assert_double_gt(prefetched_share(12), 0.99);
    ck_assert_double_lt(prefetched_share(64), 0.01);
}

START_TEST(a_second_pass_is_prefetched_at_its_levels_rate)
{
    start("host.l2.kib = 64\nhost.l3.bytes_per_cycle = 8");
    cycles_per_access(&plain_load, LINE);
    counters = (struct core_counters){0};
    ASSERT_NEAR(cycles_per_access(&plain_load, LINE), LINE / 8.0);
    ck_assert_uint_le(counters.misses[1], 4);
}

TCase *miss_tests(void)
{
    TCase *tests = tcase_create("misses");
    tcase_add_test(tests, addresses_that_come_from_loads_do_not_overlap);
    tcase_add_loop_test(tests, independent_misses_overlap_up_to_a_bound, 0, COUNT(bounds));
    tcase_add_test(tests, the_window_counts_every_instruction);
    tcase_add_test(tests, stores_wait_only_when_their_buffer_is_full);
    tcase_add_test(tests, a_gather_skips_masked_lanes_and_overlaps_the_rest);
    tcase_add_loop_test(tests, a_stream_is_prefetched_across_pages, 0, COUNT(strides));
    tcase_add_loop_test(tests, adjacent_lines_share_requests, 0, 2);
    tcase_add_test(tests, prefetching_keeps_more_lines_in_flight);
    tcase_add_test(tests, the_prefetcher_follows_only_so_many_streams);
    tcase_add_test(tests, a_second_pass_is_prefetched_at_its_levels_rate);
    return tests;
}
