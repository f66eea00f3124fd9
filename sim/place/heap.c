/* SPDX-License-Identifier: MIT */
/* libpimplace: malloc and its kin, with each large block starting at its turn.

   Every block is the C library's own, so nothing stands in for free, and code that
   never heard of this file may resize, measure and free what it returns. The library
   is asked for a block, and then coaxed into moving its start. */

#include "config.h"

#include "sim/place/heap.h"

#include "sim/place/turns.h"

#include <errno.h>
#include <malloc.h>
#include <pim/sim.h>
#include <stdatomic.h>
#include <string.h>

void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *block);

enum { PAGE_BYTES = 4096, MAX_SPACERS = 4 };

/* What glibc keeps before a block that has a mapping to itself. */
struct header {
    size_t lead; /* from the start of the mapping to here */
    size_t size; /* from here to its end, plus IS_MAPPED */
};

enum { IS_MAPPED = 2 };

static struct turns turns;
static atomic_size_t least_bytes = SIZE_MAX; /* nothing is placed until TURNS is known */
static atomic_size_t next_turn;

__attribute__((constructor(102))) static void read_machine(void)
{
    uint32_t block_bytes, vaults, banks;
    if (pim_sim_parameter("block_bytes", &block_bytes) && pim_sim_parameter("vaults", &vaults) &&
        pim_sim_parameter("banks", &banks)) {
        turns = turns_for(block_bytes, vaults, banks);
        least_bytes = turns.least_bytes;
    }
}

static bool is_large(size_t bytes)
{
    return __builtin_expect(bytes >= least_bytes, false) && bytes <= PTRDIFF_MAX;
}

static bool is_in_first_vault(const void *block)
{
    return ((uintptr_t)block & (turns.step - 1)) == 0;
}

static size_t distance(const void *block, size_t offset)
{
    return (offset - (uintptr_t)block) & (turns.period - 1);
}

/* A header in any other form is left alone, and its block is moved by spacers. */
static bool starts_mapping(const void *block)
{
    const struct header *header = (const struct header *)block - 1;
    return (uintptr_t)header % PAGE_BYTES == 0 && header->lead == 0 &&
           header->size % PAGE_BYTES == IS_MAPPED;
}

/* Moves the header up, as glibc's memalign does. No other thread looks at it. */
static void *slide(char *block, size_t lead)
{
    const size_t size = ((struct header *)block)[-1].size;
    ((struct header *)(block + lead))[-1] = (struct header){lead, size - lead};
    return block + lead;
}

/* Cuts BLOCK down to a spacer that ends at OFFSET, so that the next block starts there.
   That fails if another hole fits better or another thread comes between, and in the
   end vault 0 of any bank will do. */
static void *space_out(void *block, size_t bytes, size_t offset)
{
    void *spacers[MAX_SPACERS];
    size_t count = 0;
    while (block && distance(block, offset) && count < MAX_SPACERS) {
        void *spacer = __libc_realloc(block, distance(block, offset) - sizeof(size_t));
        spacers[count++] = spacer ? spacer : block;
        block = __libc_malloc(bytes);
    }
    if (block && !is_in_first_vault(block)) {
        __libc_free(block);
        block = __libc_memalign(turns.step, bytes);
    }
    while (count)
        __libc_free(spacers[--count]);
    return block;
}

/* Copies FROM, or zeros if it is NULL, without writing to a page that is right already:
   a page that was never written takes no memory. */
static void copy_sparsely(char *to, const char *from, size_t bytes)
{
    static const char zeros[PAGE_BYTES];
    for (size_t done = 0; done < bytes; done += PAGE_BYTES) {
        const size_t piece = bytes - done < PAGE_BYTES ? bytes - done : PAGE_BYTES;
        const char *source = from ? from + done : zeros;
        if (memcmp(to + done, source, piece) != 0)
            memcpy(to + done, source, piece);
    }
}

/* NULL if there is no memory for the padding; the caller then does without. */
static void *try_to_place(size_t bytes, bool zeroed)
{
    const size_t offset = turn_offset(&turns, next_turn++);
    /* Asking for no more than the program did keeps the library's choice of heap or mapping. */
    void *block = zeroed ? __libc_calloc(1, bytes) : __libc_malloc(bytes);
    if (block && starts_mapping(block)) {
        void *longer = __libc_realloc(block, bytes + turns.period);
        if (longer && starts_mapping(longer))
            return slide(longer, distance(longer, offset));
        __libc_free(longer ? longer : block);
        return NULL;
    }
    block = space_out(block, bytes, offset);
    if (block && zeroed)
        copy_sparsely(block, NULL, bytes);
    return block;
}

static void *place(size_t bytes, bool zeroed)
{
    const int program_errno = errno;
    void *block = try_to_place(bytes, zeroed);
    errno = program_errno;
    return block;
}

void *__wrap_malloc(size_t bytes)
{
    void *block = is_large(bytes) ? place(bytes, false) : NULL;
    return block ? block : __libc_malloc(bytes);
}

void *__wrap_calloc(size_t count, size_t size)
{
    size_t bytes;
    const bool overflows = __builtin_mul_overflow(count, size, &bytes);
    void *block = !overflows && is_large(bytes) ? place(bytes, true) : NULL;
    return block ? block : __libc_calloc(count, size);
}

/* A block that is resized where it lies is not copied, so growth by small steps stays cheap. */
void *__wrap_realloc(void *block, size_t bytes)
{
    if (!block)
        return __wrap_malloc(bytes);
    if (!is_large(bytes))
        return __libc_realloc(block, bytes);
    const size_t old_bytes = malloc_usable_size(block);
    void *resized = __libc_realloc(block, bytes);
    void *placed = resized && !is_in_first_vault(resized) ? place(bytes, false) : NULL;
    if (!placed)
        return resized;
    copy_sparsely(placed, resized, old_bytes < bytes ? old_bytes : bytes);
    __libc_free(resized);
    return placed;
}

static bool is_power_of_two(size_t number)
{
    return number && !(number & (number - 1));
}

/* An alignment beyond a step is in vault 0 as it is. */
void *__wrap_memalign(size_t alignment, size_t bytes)
{
    const bool suits = is_large(bytes) && is_power_of_two(alignment) && alignment <= turns.step;
    void *block = suits ? place(bytes, false) : NULL;
    return block ? block : __libc_memalign(alignment, bytes);
}

void *__wrap_aligned_alloc(size_t alignment, size_t bytes)
{
#if __GLIBC_PREREQ(2, 38)
    if (!is_power_of_two(alignment)) {
        errno = EINVAL;
        return NULL;
    }
#endif
    return __wrap_memalign(alignment, bytes);
}

int __wrap_posix_memalign(void **result, size_t alignment, size_t bytes)
{
    if (!is_power_of_two(alignment) || alignment < sizeof *result)
        return EINVAL;
    void *block = __wrap_memalign(alignment, bytes);
    if (!block)
        return ENOMEM;
    *result = block;
    return 0;
}
