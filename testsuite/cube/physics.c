/* What must hold for any requests at all, tried on seeded random ones. */

#include "testsuite/cube/rig.h"

#include <stdlib.h>
#include <string.h>

enum { REQUESTS = 4000, PS_PER_BYTE = 100 /* 10 GB/s */, SEEDS = 40 };

static struct cube_event events[REQUESTS];
static size_t event_count;

static void record(void *observer, const struct cube_event *event)
{
    (void)observer;
    if (event_count == REQUESTS)
        ck_abort_msg("a request was served twice");
    events[event_count++] = *event;
}

/* Each seed has its own mix of sizes, writes, locality and load. Times jump back and forth,
   as those of different VPUs do. ASKED gets the requests in program order. */
static uint64_t run_at_random(int seed, struct cube_event asked[REQUESTS])
{
    static const char *const settings[] = {"", NO_REFRESH, "dram.queue=2", "banks=2", "banks=128"};
    rig_seed(seed);
    rig_start(settings[seed % 5]);
    rig.cube.observe = record;
    event_count = 0;
    const uint64_t blocks = 1 + rig_random(1U << rig_random(12)),
                   stride = (uint64_t)BLOCK << rig_random(8);
    const uint64_t writes = rig_random(5), pace = rig_random(1U << rig_random(17));
    for (uint64_t i = 0; i < REQUESTS; i++) {
        asked[i] = (struct cube_event){.address = rig_random(blocks) * stride,
                                       .bytes = 32U << rig_random(4),
                                       .writes = rig_random(4) < writes};
        rig.feed.now = 0;
        pimsim_feed(&rig.feed, asked[i].address, asked[i].bytes, asked[i].writes,
                    i * pace + rig_random(200000));
    }
    const uint64_t end = pimsim_cube_drain(&rig.cube);
    ck_assert_uint_eq(event_count, REQUESTS);
    return end;
}

static int by_end(const void *left, const void *right)
{
    const struct cube_event *a = left, *b = right;
    return (a->done > b->done) - (a->done < b->done);
}

/* From any request's arrival to any later end, a vault moves no more than fits. */
START_TEST(no_vault_beats_its_bus_in_any_stretch_of_time)
{
    static struct cube_event asked[REQUESTS];
    const uint64_t end = run_at_random(_i, asked);
    qsort(events, REQUESTS, sizeof *events, by_end);
    ck_assert_uint_le(events[REQUESTS - 1].done, end);
    for (int round = 0; round < 50; round++) {
        const uint64_t from = round ? events[rig_random(REQUESTS)].arrived : 0;
        uint64_t bytes[CUBE_MAX_VAULTS] = {0}, all = 0;
        for (const struct cube_event *event = events; event < events + REQUESTS; event++) {
            if (event->arrived < from)
                continue;
            all += event->bytes;
            bytes[event->vault] += event->bytes;
            if (bytes[event->vault] * PS_PER_BYTE > event->done - from ||
                all * PS_PER_BYTE / 32 > event->done - from)
                ck_abort_msg("vault %d is too fast", event->vault);
        }
        if (from == 0)
            ck_assert_mem_eq(bytes, rig.cube.activity->dram_bytes, sizeof bytes);
    }
}
END_TEST

START_TEST(accesses_to_a_block_end_in_program_order_and_take_their_latency)
{
    static struct cube_event asked[REQUESTS];
    run_at_random(_i, asked);
    qsort(events, REQUESTS, sizeof *events, by_end);
    size_t first = 0;
    for (const struct cube_event *request = asked; request < asked + REQUESTS; request++) {
        while (events[first].bytes == 0)
            first++;
        struct cube_event *event = &events[first];
        while (event->bytes == 0 || event->address != request->address)
            event++;
        if (event->writes != request->writes || event->bytes != request->bytes)
            ck_abort_msg("request %td was overtaken", request - asked);
        if (event->done < event->arrived + 28000 + (uint64_t)event->bytes * PS_PER_BYTE)
            ck_abort_msg("request %td was too quick", request - asked);
        event->bytes = 0;
    }
}
END_TEST

/* The oracle is a calendar with a mark for each moment. */
START_TEST(a_bus_never_books_a_moment_twice)
{
    enum { BOOKINGS = 300, LONGEST = 8, SPREAD = 64 };
    static bool is_taken[BOOKINGS * 2 * LONGEST + SPREAD];
    memset(is_taken, 0, sizeof is_taken);
    struct bus bus = {0};
    rig_seed(_i);
    for (uint64_t i = 0; i < BOOKINGS; i++) {
        const uint64_t wanted = i * (uint64_t)(_i % LONGEST) + rig_random(SPREAD);
        uint64_t length = 1 + rig_random(LONGEST);
        const struct bus before = bus;
        const uint64_t end = bus_book(&bus, wanted, length);
        for (uint64_t moment = wanted; moment < end; moment++) {
            bool was_free = moment >= before.free;
            for (const struct gap *gap = before.gaps; gap < before.gaps + BUS_GAPS; gap++)
                was_free |= gap->start <= moment && moment < gap->end;
            if (was_free && is_taken[moment])
                ck_abort_msg("booking %d reuses a moment", (int)i);
            is_taken[moment] |= was_free;
            length -= was_free;
        }
        ck_assert_uint_eq(length, 0);
    }
}
END_TEST

START_TEST(the_clock_of_the_dram_stops_only_for_refresh)
{
    enum { INTERVAL = 10, PAUSE = 3, END = 100 };
    uint64_t worked[END + 1] = {0};
    for (uint64_t time = 0; time < END; time++)
        worked[time + 1] = worked[time] + (time < INTERVAL || time % INTERVAL >= PAUSE);
    struct refresh refresh = refresh_every(INTERVAL, PAUSE);
    rig_seed(1);
    for (int i = 0; i < 1000; i++) {
        const uint64_t time = rig_random(END), other = 1 + rig_random(END);
        ck_assert_uint_eq(dram_time(&refresh, time), worked[time]);
        if (worked[other] > worked[other - 1])
            ck_assert_uint_eq(real_time(&refresh, worked[other]), other);
    }
}
END_TEST

void add_physics(Suite *suite)
{
    TCase *tests = tcase_create("physics");
    tcase_add_loop_test(tests, no_vault_beats_its_bus_in_any_stretch_of_time, 0, SEEDS);
    tcase_add_loop_test(tests, accesses_to_a_block_end_in_program_order_and_take_their_latency, 0,
                        SEEDS);
    tcase_add_loop_test(tests, a_bus_never_books_a_moment_twice, 0, 16);
    tcase_add_test(tests, the_clock_of_the_dram_stops_only_for_refresh);
    suite_add_tcase(suite, tests);
}
