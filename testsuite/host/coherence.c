/* PIM accesses against the host's caches. */

#include "config.h"

#include "sim/model/core-state.h"
#include "testsuite/host/rig.h"

#include <stdlib.h>

enum { NOW = 10000000, LATER = 2 * NOW };

START_TEST(uncached_and_clean_lines_cost_a_pim_load_nothing)
{
    start("");
    load(0);
    store(PAGE);
    ck_assert_uint_eq(pimsim_core_yield(core, 0, PAGE, false, NOW), NOW);
    ck_assert_uint_eq(pimsim_core_yield(core, PAGE + LINE, MIB, true, NOW), NOW);
    ck_assert_double_lt(load(0), machine.host.l2.cycles);
}

START_TEST(a_pim_load_waits_for_a_write_back_once)
{
    start("");
    store(LINE);
    const uint64_t done = pimsim_core_yield(core, LINE - 1, 2, false, NOW);
    ck_assert_uint_gt(done, NOW + MEMORY_PS);
    ck_assert_uint_eq(counters.coherence_ps, done - NOW);
    ck_assert_uint_eq(pimsim_core_yield(core, 0, PAGE, false, LATER), LATER);
    ck_assert_uint_eq(counters.lines_written, 1);
    pimsim_core_advance(core, LATER);
    ck_assert_double_lt(load(LINE), machine.host.l2.cycles);
}

START_TEST(a_line_is_dirty_again_after_another_store)
{
    start("");
    for (size_t i = 0; i < 3; i++) {
        store(0);
        pimsim_core_yield(core, 0, LINE, false, pimsim_core_now(core));
    }
    ck_assert_uint_eq(counters.lines_written, 3);
}

START_TEST(a_pim_store_invalidates_only_its_lines)
{
    start("");
    load(0), load(5 * LINE);
    ck_assert_uint_gt(pimsim_core_yield(core, 0, 5 * LINE, true, NOW), NOW);
    ck_assert_uint_eq(counters.coherence_invalidations, 1);
    ck_assert_uint_eq(counters.lines_written, 0);
    ASSERT_NEAR(load(0), memory_cycles());
    ck_assert_double_lt(load(5 * LINE), machine.host.l2.cycles);
}

START_TEST(write_backs_leave_at_the_last_caches_rate)
{
    start("host.l3.bytes_per_cycle = 16");
    pimsim_core_fill(core, 0, 2 * MIB);
    const uint64_t filled = pimsim_core_now(core);
    pimsim_core_advance(core, pimsim_core_yield(core, 0, 2 * MIB, false, filled));
    ck_assert_uint_eq(counters.coherence_write_backs * LINE, 2 * MIB);
    ASSERT_NEAR(cycles_since(filled), 2 * MIB / 16.0);
}

START_TEST(the_host_waits_for_a_pim_store_to_the_same_line)
{
    start("");
    pimsim_core_expect_store(core, PAGE, PAGE, NOW);
    pimsim_core_expect_store(core, MIB, PAGE, LATER);
    load(PAGE - 8), load(2 * PAGE);
    ck_assert_uint_eq(counters.pim_store_waits, 0);
    load(2 * PAGE - 8);
    ck_assert_uint_gt(pimsim_core_now(core), NOW + MEMORY_PS);
    ck_assert_uint_lt(pimsim_core_now(core), LATER);
    ck_assert_uint_eq(counters.pim_store_waits, 1);
}

START_TEST(a_store_is_waited_for_however_many_follow_it)
{
    start("");
    pimsim_core_expect_store(core, 0, 8, LATER);
    for (uint64_t i = 0; i < MAX_PIM_STORES - 2 + (uint64_t)_i; i++)
        pimsim_core_expect_store(core, MIB + i * LINE, 8, NOW);
    load(0);
    ck_assert_uint_gt(pimsim_core_now(core), LATER);
}

/* How many of LEVEL's slots are not where the directory says, or the reverse. */
static size_t strays(const struct hierarchy *hierarchy, size_t level, uint64_t pages)
{
    const struct cache *cache = &hierarchy->levels[level].cache;
    size_t count = 0;
    for (size_t i = 0; i < pimsim_cache_slot_count(cache->set_count, cache->way_count); i++)
        count += cache->occupants[i] != NO_OCCUPANT;
    for (uint64_t line = 0; line < pages * PAGE_LINES; line++) {
        const struct page *page = directory_find(&hierarchy->directory, line / PAGE_LINES);
        const size_t offset = line % PAGE_LINES;
        if (page && page->held[level] & bit_of(offset)) {
            const size_t set = set_of(hierarchy, level, page, offset);
            const size_t slot = cache_slot(cache, set, page->ways[level][offset]);
            count =
                cache->occupants[slot] == page->index * PAGE_LINES + offset ? count - 1 : count + 1;
        }
    }
    return count;
}

/* A line that the directory lost would be hidden from PIM accesses. */
START_TEST(the_directory_and_the_caches_agree)
{
    enum { SPAN = 256 * KIB };
    start("host.l1.kib = 2\nhost.l2.kib = 8\nhost.l3.kib = 48");
    unsigned seed = (unsigned)_i;
    for (size_t i = 0; i < 20000; i++) {
        const uint64_t address = PAGE + (uint64_t)rand_r(&seed) % (SPAN >> rand_r(&seed) % 8);
        const uint64_t bytes = (uint64_t)rand_r(&seed) % 1000;
        const int choice = rand_r(&seed) % 16;
        if (choice < 2)
            pimsim_core_yield(core, address, bytes, choice, pimsim_core_now(core));
        else if (choice == 2)
            pimsim_core_copy(core, address, 2 * PAGE + SPAN - address, bytes);
        else
            (choice % 2 ? load : store)(address);
    }
    for (size_t level = 0; level < CORE_CACHE_LEVELS; level++)
        ck_assert_uint_eq(strays(&core->hierarchy, level, 2 * SPAN / PAGE), 0);
    pimsim_core_yield(core, 0, 2 * SPAN, true, 0);
    for (uint64_t page = 0; page < 2 * SPAN / PAGE; page++)
        ck_assert_ptr_null(directory_find(&core->hierarchy.directory, page));
}

TCase *coherence_tests(void)
{
    TCase *tests = tcase_create("coherence");
    tcase_add_test(tests, uncached_and_clean_lines_cost_a_pim_load_nothing);
    tcase_add_test(tests, a_pim_load_waits_for_a_write_back_once);
    tcase_add_test(tests, a_line_is_dirty_again_after_another_store);
    tcase_add_test(tests, a_pim_store_invalidates_only_its_lines);
    tcase_add_test(tests, write_backs_leave_at_the_last_caches_rate);
    tcase_add_test(tests, the_host_waits_for_a_pim_store_to_the_same_line);
    tcase_add_loop_test(tests, a_store_is_waited_for_however_many_follow_it, 0, 4);
    tcase_add_loop_test(tests, the_directory_and_the_caches_agree, 0, 3);
    return tests;
}
