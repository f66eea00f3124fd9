/* What the caches hold, and what they write back. */

#include "config.h"

#include "sim/model/cache.h"
#include "testsuite/host/rig.h"

#include <stdlib.h>
#include <string.h>

/* The oracle: the occupants of one set, most recent first, and the way that each was given. */
struct recency {
    struct entry {
        uint32_t occupant;
        size_t way;
    } entries[CACHE_MAX_WAYS + 1];
    size_t count;
};

static struct entry take(struct recency *list, size_t i)
{
    const struct entry entry = list->entries[i];
    memmove(&list->entries[i], &list->entries[i + 1], (--list->count - i) * sizeof entry);
    return entry;
}

static void put_first(struct recency *list, struct entry entry)
{
    memmove(&list->entries[1], &list->entries[0], list->count++ * sizeof entry);
    list->entries[0] = entry;
}

START_TEST(replacement_matches_a_plain_list)
{
    enum { SETS = 3 };
    const size_t ways = (size_t)_i;
    struct cache cache;
    void *memory = calloc(1, pimsim_cache_size(SETS, ways));
    pimsim_cache_init(&cache, memory, SETS, ways);
    struct recency lists[SETS] = {0};
    size_t wrong_victims = 0;
    unsigned seed = (unsigned)_i;
    for (uint32_t occupant = 1; occupant < 50000; occupant++) {
        const size_t set = (size_t)rand_r(&seed) % SETS, age = (size_t)rand_r(&seed) % (2 * ways);
        struct recency *list = &lists[set];
        if (age >= list->count) {
            uint32_t victim;
            put_first(list, (struct entry){occupant, cache_insert(&cache, set, occupant, &victim)});
            wrong_victims += victim != (list->count > ways ? take(list, ways).occupant : 0);
        } else if (rand_r(&seed) % 4 == 0) {
            cache_drop(&cache, set, take(list, age).way);
        } else {
            cache_touch(&cache, set, list->entries[age].way);
            put_first(list, take(list, age));
        }
    }
    free(memory);
    ck_assert_uint_eq(wrong_victims, 0);
}

static void sweep(double (*access)(uint64_t), uint64_t from, uint64_t bytes)
{
    for (uint64_t done = 0; done < bytes; done += LINE)
        access(from + done);
}

START_TEST(each_level_has_its_latency)
{
    start("host.prefetch_lines = 0");
    ck_assert_double_eq_tol(load(0), memory_cycles(), 1);
    ck_assert_double_eq_tol(load(8), machine.host.l1.cycles, 1);
    sweep(load, 64 * MIB, 64 * KIB);
    ck_assert_double_eq_tol(load(0), machine.host.l2.cycles, 1);
    sweep(load, 64 * MIB, 2 * MIB);
    ck_assert_double_eq_tol(load(0), machine.host.l3.cycles, 1);
    sweep(load, 64 * MIB, 20 * MIB);
    ck_assert_double_eq_tol(load(0), memory_cycles(), 1);
}

START_TEST(an_array_that_fits_a_level_stays_in_it)
{
    start("host.prefetch_lines = 0");
    const uint64_t kib[] = {machine.host.l1.kib, machine.host.l2.kib, machine.host.l3.kib};
    const uint64_t bytes = kib[_i] * KIB;
    sweep(load, 64 * MIB, bytes);
    counters = (struct core_counters){0};
    sweep(load, 64 * MIB, bytes);
    ck_assert_uint_eq(counters.misses[_i], 0);
    if (_i > 0)
        ck_assert_uint_eq(counters.misses[_i - 1], bytes / LINE);
}

START_TEST(a_column_fits_although_its_stride_is_a_power_of_two)
{
    start("");
    for (size_t pass = 0; pass < 2; pass++)
        for (uint64_t row = 0; row < 2048; row++)
            load(row * 16 * KIB);
    ck_assert_uint_eq(counters.misses[2], 2048);
}

START_TEST(each_dirty_line_is_written_back_once)
{
    start("host.l2.kib = 64\nhost.l3.kib = 192");
    sweep(store, 0, MIB);
    sweep(load, 64 * MIB, MIB);
    ck_assert_uint_eq(counters.lines_written, MIB / LINE);
}

START_TEST(a_line_kept_hot_in_the_first_cache_is_still_written_back)
{
    start("host.l2.kib = 64\nhost.l3.kib = 192");
    for (uint64_t address = MIB; address < 2 * MIB; address += LINE)
        store(0), load(address);
    ck_assert_uint_eq(counters.lines_written, 0);
    sweep(load, 64 * MIB, MIB);
    ck_assert_uint_eq(counters.lines_written, 1);
}

START_TEST(the_directory_has_room_for_one_line_of_each_page)
{
    start("host.l1.kib = 1\nhost.l2.kib = 1\nhost.l3.kib = 3");
    for (uint64_t page = 0; page < 10000; page++)
        store(page * (PAGE + 5 * LINE)), load(page % 16 * 7 * MIB + page % 16 * LINE);
    pimsim_core_yield(core, 0, 200 * MIB, true, 0);
    ck_assert_uint_eq(counters.lines_written, 10000);
}

START_TEST(an_access_across_lines_takes_both)
{
    start("");
    load(LINE - 8);
    ck_assert_uint_eq(counters.lines_read, 1);
    load(PAGE + LINE - 7);
    ck_assert_uint_eq(counters.lines_read, 3);
}

START_TEST(non_temporal_stores_combine_and_read_nothing)
{
    start("");
    load(0);
    const struct core_instruction stream = {.stores = 1, .access_bytes = 16, .streams = true};
    const struct core_block *block = prepare(&stream, 1);
    for (uint64_t address = 0; address < PAGE; address += 16)
        pimsim_core_run(core, block, &address);
    ck_assert_uint_eq(counters.lines_written, PAGE / LINE);
    ck_assert_uint_eq(counters.lines_read, 1);
    load(0);
    ck_assert_uint_eq(counters.lines_read, 2);
}

START_TEST(a_copy_touches_exactly_its_lines)
{
    start("host.prefetch_lines = 0");
    pimsim_core_copy(core, MIB + 60, 0, 2 * LINE);
    ck_assert_uint_eq(counters.lines_read, 2 + 3);
    ck_assert_uint_eq(counters.bulk_bytes, 2 * LINE);
    ck_assert_uint_eq(counters.instructions, 0);
    pimsim_core_yield(core, 0, 2 * MIB, false, 0);
    ck_assert_uint_eq(counters.coherence_write_backs, 3);
}

START_TEST(a_huge_fill_goes_around_the_caches)
{
    start("host.l3.kib = 1024");
    pimsim_core_fill(core, 0, MIB);
    ck_assert_uint_eq(counters.lines_read, 0);
    ck_assert_uint_eq(counters.lines_written * LINE, MIB);
}

TCase *cache_tests(void)
{
    TCase *tests = tcase_create("caches");
    tcase_add_loop_test(tests, replacement_matches_a_plain_list, 1, CACHE_MAX_WAYS + 1);
    tcase_add_test(tests, each_level_has_its_latency);
    tcase_add_loop_test(tests, an_array_that_fits_a_level_stays_in_it, 0, CORE_CACHE_LEVELS);
    tcase_add_test(tests, a_column_fits_although_its_stride_is_a_power_of_two);
    tcase_add_test(tests, each_dirty_line_is_written_back_once);
    tcase_add_test(tests, a_line_kept_hot_in_the_first_cache_is_still_written_back);
    tcase_add_test(tests, the_directory_has_room_for_one_line_of_each_page);
    tcase_add_test(tests, an_access_across_lines_takes_both);
    tcase_add_test(tests, non_temporal_stores_combine_and_read_nothing);
    tcase_add_test(tests, a_copy_touches_exactly_its_lines);
    tcase_add_test(tests, a_huge_fill_goes_around_the_caches);
    return tests;
}
