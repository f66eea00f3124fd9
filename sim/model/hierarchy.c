/* SPDX-License-Identifier: MIT */
/* The path of a miss. As in Skylake's server parts, memory fills the first two caches,
   and the third holds only what the second has evicted.

   A line is put in its cache as soon as it is asked for, with the time at which it will
   arrive. A second access to a line in flight is then just a hit that ends late. */

#include "config.h"

#include "sim/model/hierarchy.h"

#include "sim/model/cube.h"

static const struct pim_cache *shape_of(const struct pim_machine *machine, size_t level)
{
    return level == L1 ? &machine->host.l1 : level == L2 ? &machine->host.l2 : &machine->host.l3;
}

static size_t sets_of(const struct pim_cache *shape)
{
    return (size_t)shape->kib * (1024 / CORE_LINE_BYTES) / shape->ways;
}

static size_t arrivals_size(const struct pim_cache *shape, size_t level)
{
    return level == L3 ? 0
                       : pimsim_cache_slot_count(sets_of(shape), shape->ways) * sizeof(uint64_t);
}

static size_t level_size(const struct pim_cache *shape, size_t level)
{
    return arrivals_size(shape, level) + pimsim_cache_size(sets_of(shape), shape->ways);
}

/* Every cached line may be of another page, and one more may be on its way. */
static size_t most_pages(const struct pim_machine *machine)
{
    size_t pages = 1;
    for (size_t i = 0; i < CORE_CACHE_LEVELS; i++)
        pages += sets_of(shape_of(machine, i)) * shape_of(machine, i)->ways;
    return pages;
}

/* A request stays within one block of the cube, and needs a buffer for each line. */
static size_t request_lines(const struct pim_machine *machine)
{
    size_t lines = machine->host.request_bytes / CORE_LINE_BYTES;
    while (lines > 1 && (lines * CORE_LINE_BYTES > machine->block_bytes ||
                         lines > machine->host.memory_requests))
        lines /= 2;
    return lines;
}

size_t pimsim_hierarchy_size(const struct pim_machine *machine)
{
    size_t size = pimsim_directory_size(most_pages(machine));
    for (size_t i = 0; i < CORE_CACHE_LEVELS; i++)
        size += level_size(shape_of(machine, i), i);
    return size;
}

void pimsim_hierarchy_init(struct hierarchy *hierarchy, void *memory,
                           const struct pim_machine *machine, struct cube *cube)
{
    pimsim_directory_init(&hierarchy->directory, memory, most_pages(machine));
    char *next = (char *)memory + pimsim_directory_size(most_pages(machine));
    for (size_t i = 0; i < CORE_CACHE_LEVELS; i++) {
        const struct pim_cache *shape = shape_of(machine, i);
        struct level *level = &hierarchy->levels[i];
        level->arrivals = i == L3 ? NULL : (uint64_t *)next;
        pimsim_cache_init(&level->cache, next + arrivals_size(shape, i), sets_of(shape),
                          shape->ways);
        next += level_size(shape, i);
        level->latency_ps = host_ps(machine, shape->cycles, 1);
        level->line_ps = host_ps(machine, CORE_LINE_BYTES, shape->bytes_per_cycle);
    }
    hierarchy->cube = cube;
    hierarchy->uncore_ps = host_ps(machine, machine->host.uncore_cycles, 1);
    hierarchy->request_lines = request_lines(machine);
    hierarchy->fills.count = machine->host.fill_buffers;
    hierarchy->requests.count = machine->host.memory_requests;
    for (size_t i = 0; i < 1 << OPEN_LINE_BITS; i++)
        hierarchy->open_lines[i] = NO_LINE;
    for (size_t i = 0; i < PAGE_LINES; i++)
        hierarchy->latest[i] = (struct latest){NO_LINE, NO_LINE};
    /* The lines of one set agree in these bits. */
    hierarchy->latest_mask =
        bit_of(lowest_bit(hierarchy->levels[L1].cache.set_count | PAGE_LINES)) - 1;
    hierarchy->prefetcher.capacity = machine->host.prefetch_streams;
    hierarchy->prefetcher.reach = (int32_t)machine->host.prefetch_lines;
}

/* Half of the uncore's time is on the way out, and half on the way back. */
uint64_t pimsim_hierarchy_write(struct hierarchy *hierarchy, uint64_t number, uint64_t lines,
                                uint64_t time)
{
    uint64_t done = time;
    for (uint64_t run; lines; lines &= ~run) {
        run = lowest_run(lines);
        const uint64_t address = (number * PAGE_LINES + lowest_bit(run)) * CORE_LINE_BYTES;
        const uint32_t count = (uint32_t)run_length(run);
        hierarchy->counters->lines_written += count;
        done = later(done, pimsim_cube_host_write(hierarchy->cube, address, count * CORE_LINE_BYTES,
                                                  time + hierarchy->uncore_ps / 2));
    }
    return done;
}

/* Asks the cube for COUNT lines as soon as each has a buffer, which moves TIME on. */
HOT uint64_t read_lines(struct hierarchy *hierarchy, uint64_t line, size_t count, uint64_t *time)
{
    struct buffers *requests = &hierarchy->requests;
    const uint32_t first_buffer = requests->next;
    for (size_t i = 0; i < count; i++)
        *time = later(*time, *take_buffer(requests));
    uint64_t leaves = *time + hierarchy->levels[L3].latency_ps;
    for (size_t i = 0; i < count && leaves < hierarchy->pim_stores_done; i++)
        leaves = pimsim_coherence_wait(hierarchy, line + i, leaves);

    const uint64_t leg = hierarchy->uncore_ps / 2;
    const uint64_t ready =
        leg + pimsim_cube_host_read(hierarchy->cube, line * CORE_LINE_BYTES,
                                    (uint32_t)count * CORE_LINE_BYTES, leaves + leg);
    hierarchy->counters->lines_read += count;
    requests->next = first_buffer;
    for (size_t i = 0; i < count; i++)
        *take_buffer(requests) = ready;
    return ready;
}

/* Misses come in program order but not in order of time. So a path is booked from when
   the instruction was ISSUED: it bounds the rate, and a late miss holds up no other. */
static inline uint64_t cross(struct level *level, uint64_t issued, uint64_t time)
{
    const uint64_t turn = later(level->path_free, issued);
    level->path_free = turn + level->line_ps;
    return later(turn, time) + level->latency_ps;
}

/* Real pages lie anywhere in memory, so a stride of many pages does not crowd into a few
   sets. Here each stretch that is as long as a way starts in a set of its own, which has the
   same effect and still spreads an array evenly. */
static uint32_t first_set(const struct cache *cache, uint64_t number)
{
    const uint64_t pages = later(1, cache->set_count / PAGE_LINES);
    const uint64_t rotation = (number / pages * GOLDEN_RATIO >> 32) * pages >> 32;
    return (uint32_t)((number + rotation) * PAGE_LINES % cache->set_count);
}

static struct page *add_page(struct hierarchy *hierarchy, uint64_t number)
{
    struct page *page = pimsim_directory_add(&hierarchy->directory, number);
    for (size_t i = 0; i < CORE_CACHE_LEVELS; i++)
        page->first_set[i] = first_set(&hierarchy->levels[i].cache, number);
    return page;
}

/* Uses a line that LEVEL holds. Returns when it arrived there, or will. */
HOT uint64_t use_line(const struct hierarchy *hierarchy, size_t level, const struct page *page,
                      size_t offset)
{
    const struct cache *cache = &hierarchy->levels[level].cache;
    const size_t set = set_of(hierarchy, level, page, offset), way = page->ways[level][offset];
    cache_touch(cache, set, way);
    return hierarchy->levels[level].arrivals[cache_slot(cache, set, way)];
}

/* A line, as a cache's occupant names it. */
struct victim {
    struct page *page; /* NULL if there is none */
    size_t offset;
};

/* Puts an absent line in LEVEL, to arrive at READY. The caller must pass its victim on. */
HOT struct victim insert(struct hierarchy *hierarchy, size_t level, struct page *page,
                         size_t offset, uint64_t ready)
{
    const struct cache *cache = &hierarchy->levels[level].cache;
    const size_t set = set_of(hierarchy, level, page, offset);
    uint32_t evicted;
    const size_t way =
        cache_insert(cache, set, page->index * PAGE_LINES + (uint32_t)offset, &evicted);
    if (level != L3)
        hierarchy->levels[level].arrivals[cache_slot(cache, set, way)] = ready;
    page->held[level] |= bit_of(offset);
    page->ways[level][offset] = (uint8_t)way;
    if (evicted == NO_OCCUPANT)
        return (struct victim){0};

    const struct victim victim = {&hierarchy->directory.pages[evicted / PAGE_LINES],
                                  evicted % PAGE_LINES};
    victim.page->held[level] &= ~bit_of(victim.offset);
    return victim;
}

/* LINES have left a cache. Where that was the last copy, memory must have it. Dirty
   neighbours that are in the last cache share the request, and stay there clean. */
HOT void let_go(struct hierarchy *hierarchy, struct page *page, uint64_t lines, uint64_t time)
{
    const uint64_t held = held_anywhere(page);
    for (uint64_t lost; (lost = page->dirty & ~held & lines);) {
        const uint64_t written = page->dirty & ~(page->held[L1] | page->held[L2]) &
                                 group_of(hierarchy, lowest_bit(lost));
        page->dirty &= ~written;
        pimsim_hierarchy_write(hierarchy, page->number, written,
                               time + hierarchy->levels[L3].latency_ps);
    }
    if (!held)
        pimsim_directory_remove(&hierarchy->directory, page);
}

/* Puts an absent line in the second cache. Its victim moves to the third. */
HOT void fill_second(struct hierarchy *hierarchy, struct page *page, size_t offset, uint64_t ready,
                     uint64_t time)
{
    if (page->held[L3] & bit_of(offset))
        drop_line(hierarchy, L3, page, offset);
    struct victim victim = insert(hierarchy, L2, page, offset, ready);
    if (victim.page)
        victim = insert(hierarchy, L3, victim.page, victim.offset, 0);
    if (victim.page)
        let_go(hierarchy, victim.page, bit_of(victim.offset), time);
}

/* A stream mostly evicts an older stream. Then a few adjacent lines, a train, can move
   through the caches as one, with the same result as one by one. */
enum { TRAIN_LINES = 4 };

struct train {
    struct page *page; /* NULL if there is none */
    size_t offset;     /* of its first line */
};

HOT uint64_t train_bits(struct train train)
{
    return (bit_of(TRAIN_LINES) - 1) << train.offset;
}

/* What TRAIN would evict from LEVEL, if that is a train too. */
HOT struct train train_evicted_by(const struct hierarchy *hierarchy, size_t level,
                                  struct train train)
{
    const struct cache *cache = &hierarchy->levels[level].cache;
    const size_t set = train.page->first_set[level] + train.offset;
    if (set + TRAIN_LINES > cache->set_count)
        return (struct train){0};
    const uint32_t first = cache_oldest_run(cache, set, TRAIN_LINES);
    if (first == NO_OCCUPANT || first % PAGE_LINES + TRAIN_LINES > PAGE_LINES)
        return (struct train){0};
    return (struct train){&hierarchy->directory.pages[first / PAGE_LINES], first % PAGE_LINES};
}

/* The tables outgrow the real caches. So ask early for what the next trains will need in
   the sets after SET: first the orders, then the occupants that those name, then their page. */
HOT void warm_tables(const struct hierarchy *hierarchy, size_t level, size_t set)
{
    enum { STAGE = 16 }; /* sets */
    const struct cache *cache = &hierarchy->levels[level].cache;
    const size_t near = set + STAGE, far = near + STAGE;
    if (far + STAGE >= cache->set_count)
        return;
    const size_t far_slot = cache_slot(cache, far, cache_oldest_way(cache, far));
    __builtin_prefetch(&cache->orders[far + STAGE]);
    __builtin_prefetch(&cache->occupants[far_slot]);
    if (level != L3)
        __builtin_prefetch(&hierarchy->levels[level].arrivals[far_slot]);
    const uint32_t victim =
        cache->occupants[cache_slot(cache, near, cache_oldest_way(cache, near))];
    const char *page = (const char *)&hierarchy->directory.pages[victim / PAGE_LINES];
    if (victim % PAGE_LINES < TRAIN_LINES)
        for (size_t i = 0; i < sizeof(struct page); i += _Alignof(struct page))
            __builtin_prefetch(page + i);
}

/* Puts TRAIN in LEVEL in place of EVICTED, to arrive at READY. */
HOT void replace_train(struct hierarchy *hierarchy, size_t level, struct train train,
                       struct train evicted, uint64_t ready)
{
    const struct cache cache = hierarchy->levels[level].cache;
    uint64_t *arrivals = hierarchy->levels[level].arrivals;
    const size_t set = train.page->first_set[level] + train.offset;
    const uint32_t first = train.page->index * PAGE_LINES + (uint32_t)train.offset;
#pragma GCC unroll TRAIN_LINES
    for (uint32_t i = 0; i < TRAIN_LINES; i++) {
        uint32_t victim;
        const size_t way = cache_insert(&cache, set + i, first + i, &victim);
        if (level != L3)
            arrivals[cache_slot(&cache, set + i, way)] = ready;
        train.page->ways[level][train.offset + i] = (uint8_t)way;
    }
    train.page->held[level] |= train_bits(train);
    evicted.page->held[level] &= ~train_bits(evicted);
    warm_tables(hierarchy, level, set);
}

/* Does what fill_second would for lines that come from memory, or else returns false. */
HOT bool fill_second_with_train(struct hierarchy *hierarchy, struct train train, uint64_t ready,
                                uint64_t time)
{
    const struct train demoted = train_evicted_by(hierarchy, L2, train);
    if (!demoted.page)
        return false;
    const struct train leaving = train_evicted_by(hierarchy, L3, demoted);
    /* Within a page, the order of the moves decides what is written back together. */
    if (!leaving.page || leaving.page == train.page || leaving.page == demoted.page)
        return false;
    replace_train(hierarchy, L2, train, demoted, ready);
    replace_train(hierarchy, L3, demoted, leaving, 0);
    let_go(hierarchy, leaving.page, train_bits(leaving), time);
    return true;
}

/* Brings an absent line to the second cache. Returns when it arrives. */
HOT uint64_t fetch(struct hierarchy *hierarchy, struct page *page, size_t offset, uint64_t issued,
                   uint64_t time)
{
    const uint64_t ready =
        page->held[L3] & bit_of(offset)
            ? cross(&hierarchy->levels[L3], issued, time)
            : read_lines(hierarchy, page->number * PAGE_LINES + offset, 1, &time);
    fill_second(hierarchy, page, offset, ready, time);
    return ready;
}

/* A stream that runs off its page carries on in the next. */
static void start_stream(struct hierarchy *hierarchy, struct page *page, uint64_t line)
{
    const bool is_from_below = line % PAGE_LINES < PAGE_LINES / 2;
    struct page *neighbour =
        directory_find(&hierarchy->directory, is_from_below ? page->number - 1 : page->number + 1);
    stream_start(&hierarchy->prefetcher, &page->stream, neighbour ? &neighbour->stream : NULL,
                 line);
}

/* Brings those of a group's LINES that are not there yet to the second cache. */
static void prefetch(struct hierarchy *hierarchy, uint64_t number, uint64_t lines, uint64_t issued,
                     uint64_t time)
{
    struct page *page = directory_find(&hierarchy->directory, number);
    if (!page)
        page = add_page(hierarchy, number);
    lines &= ~(page->held[L1] | page->held[L2]);
    while (lines) {
        const size_t first = lowest_bit(lines);
        const bool is_cached = page->held[L3] & bit_of(first);
        const uint64_t run = is_cached ? bit_of(first) : lowest_run(lines & ~page->held[L3]);
        const size_t count = run_length(run);
        const uint64_t ready =
            is_cached ? cross(&hierarchy->levels[L3], issued, time)
                      : read_lines(hierarchy, number * PAGE_LINES + first, count, &time);
        size_t filled = 0;
        while (filled + TRAIN_LINES <= count &&
               fill_second_with_train(hierarchy, (struct train){page, first + filled}, ready, time))
            filled += TRAIN_LINES;
        for (; filled < count; filled++)
            fill_second(hierarchy, page, first + filled, ready, time);
        hierarchy->counters->prefetches += count;
        lines &= ~run;
    }
}

/* LINE is in the first cache by now, so no eviction can take its PAGE away. */
HOT void prefetch_after(struct hierarchy *hierarchy, struct page *page, uint64_t line,
                        uint64_t issued, uint64_t time)
{
    const struct prefetcher *prefetcher = &hierarchy->prefetcher;
    struct stream *stream = &page->stream;
    if (!stream_is_live(prefetcher, stream))
        start_stream(hierarchy, page, line);
    if (!stream_follow(prefetcher, stream, line))
        return;
    for (size_t i = 0; i < PREFETCH_DEGREE && stream_can_fetch(prefetcher, stream); i++) {
        const size_t count = stream_fetch(stream, hierarchy->request_lines, &line);
        const size_t first = line % PAGE_LINES;
        prefetch(hierarchy, line / PAGE_LINES, bits_between(first, first + count - 1), issued,
                 time);
    }
}

/* A modified line goes to the second cache, which may have let its own copy go. */
HOT void leave_first(struct hierarchy *hierarchy, struct victim victim, uint64_t time)
{
    struct level *second = &hierarchy->levels[L2];
    const uint64_t bit = bit_of(victim.offset);
    const bool is_in_second = victim.page->held[L2] & bit;
    if (victim.page->modified & bit) {
        victim.page->modified &= ~bit;
        second->path_free += second->line_ps;
        if (!is_in_second)
            fill_second(hierarchy, victim.page, victim.offset, time, time);
    } else if (!is_in_second) {
        let_go(hierarchy, victim.page, bit, time);
    }
}

/* Brings an absent line to the first cache. Returns when it arrives. */
HOT uint64_t miss(struct hierarchy *hierarchy, struct page *page, uint64_t line, uint64_t issued,
                  uint64_t time)
{
    const size_t offset = line % PAGE_LINES;
    uint64_t *misses = hierarchy->counters->misses;
    uint64_t *buffer = take_buffer(&hierarchy->fills);
    time = later(time, *buffer);
    misses[L1]++;

    uint64_t ready;
    if (page->held[L2] & bit_of(offset)) {
        ready = use_line(hierarchy, L2, page, offset);
    } else {
        misses[L2]++;
        misses[L3] += !(page->held[L3] & bit_of(offset));
        ready = fetch(hierarchy, page, offset, issued, time);
    }
    *buffer = ready = later(ready, cross(&hierarchy->levels[L2], issued, time));

    const struct victim victim = insert(hierarchy, L1, page, offset, ready);
    if (victim.page)
        leave_first(hierarchy, victim, time);
    prefetch_after(hierarchy, page, line, issued, time);
    return ready;
}

HOT uint64_t make_latest(struct hierarchy *hierarchy, struct page *page, uint64_t line, bool writes,
                         uint64_t arrival)
{
    if (writes) {
        page->dirty |= bit_of(line % PAGE_LINES);
        page->modified |= bit_of(line % PAGE_LINES);
    }
    *latest_like(hierarchy, line) = (struct latest){line, writes ? line : NO_LINE, arrival};
    return arrival;
}

/* Kept apart so that a hit saves no registers. */
static __attribute__((noinline)) uint64_t handle_miss(struct hierarchy *hierarchy, uint64_t line,
                                                      bool writes, uint64_t issued, uint64_t time,
                                                      struct page *page)
{
    if (!page)
        page = add_page(hierarchy, line / PAGE_LINES);
    return make_latest(hierarchy, page, line, writes, miss(hierarchy, page, line, issued, time));
}

uint64_t pimsim_hierarchy_look_up(struct hierarchy *hierarchy, uint64_t line, bool writes,
                                  uint64_t issued, uint64_t time)
{
    struct page *page = directory_find(&hierarchy->directory, line / PAGE_LINES);
    const size_t offset = line % PAGE_LINES;
    if (!page || !(page->held[L1] & bit_of(offset)))
        return handle_miss(hierarchy, line, writes, issued, time, page);
    return make_latest(hierarchy, page, line, writes, use_line(hierarchy, L1, page, offset));
}

/* Stores to one line combine, so only the first of them sends it. */
uint64_t pimsim_hierarchy_stream(struct hierarchy *hierarchy, uint64_t line, uint64_t time)
{
    pimsim_coherence_discard(hierarchy, line);
    const uint64_t page = line / PAGE_LINES;
    uint64_t *open = &hierarchy->open_lines[page * GOLDEN_RATIO >> (64 - OPEN_LINE_BITS)];
    if (*open == line)
        return time;
    *open = line;

    uint64_t *buffer = take_buffer(&hierarchy->requests);
    time = pimsim_coherence_wait(hierarchy, line, later(time, *buffer));
    *buffer = pimsim_hierarchy_write(hierarchy, page, bit_of(line % PAGE_LINES),
                                     time + hierarchy->levels[L3].latency_ps);
    return time;
}
