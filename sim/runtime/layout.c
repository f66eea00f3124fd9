/* SPDX-License-Identifier: MIT */
/* The areas of the address space, surveyed once at start-up.

   The heap and the mappings are yet to grow. Each is first padded to a round address,
   so what the program allocates lies at the same distance from there on every run,
   and keeps in the model whatever alignment it really has. */

#include "config.h"

#include "sim/runtime/layout.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MAX_AREAS = 256, ROUND_BYTES = 2 << 20, MAX_PLUGS = 64 };

/* The C library aligns the heap of each further thread to this. */
enum { ROUND_MAPPING_BYTES = 64 << 20 };

/* Each area owns this much of the model's space on either side of its origin. */
#define REACH (UINT64_C(1) << 40)

/* The ranges of the model's space; images take those from RANGE_IMAGES on. */
enum {
    RANGE_PRIVATE,
    RANGE_STACK,
    RANGE_HEAP,
    RANGE_MAPPINGS,
    RANGE_EARLY_HEAP,
    RANGE_OTHER,
    RANGE_IMAGES
};

extern void *__libc_stack_end;

struct area pimsim_areas[MAX_AREAS];
static size_t area_count;
static struct area *stack_area;

static uint64_t shift_to(size_t range, uintptr_t origin)
{
    return (2 * range + 1) * REACH - origin;
}

static void add_area(size_t range, uintptr_t origin, uintptr_t below, uintptr_t above)
{
    below = smaller(below, origin);
    pimsim_areas[area_count++] =
        (struct area){origin - below, below + above - 1, shift_to(range, origin), UINTPTR_MAX};
}

/* DATA holds how many images to skip; this adds the next. */
static int add_image(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    size_t *skipped = data;
    if ((*skipped)-- > 0)
        return 0;
    uintptr_t end = 0;
    for (size_t i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_LOAD)
            end = info->dlpi_phdr[i].p_vaddr + info->dlpi_phdr[i].p_memsz;
    add_area(RANGE_IMAGES + area_count, info->dlpi_addr, 0, end);
    return 1;
}

static bool add_image_number(size_t number)
{
    return dl_iterate_phdr(add_image, &number);
}

static uintptr_t reserve(size_t bytes)
{
    const long start =
        SYSCALL(mmap, NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start < 0 ? 0 : (uintptr_t)start;
}

/* The kernel puts a mapping in the highest gap that it fits. Leaves none above a
   round address, and returns that. */
static uintptr_t pad_mappings(void)
{
    const uintptr_t start = reserve(4 * ROUND_MAPPING_BYTES),
                    origin = round_up(start, ROUND_MAPPING_BYTES);
    if (!start)
        pimsim_refuse_memory(4 * (size_t)ROUND_MAPPING_BYTES);
    SYSCALL(munmap, start, origin - start);
    for (size_t bytes = ROUND_MAPPING_BYTES; bytes >= PAGE_BYTES; bytes /= 2)
        for (int i = 0; i < MAX_PLUGS; i++) {
            const uintptr_t plug = reserve(bytes);
            if (plug < origin) {
                SYSCALL(munmap, plug, bytes);
                break;
            }
        }
    return origin;
}

static void add_stack(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_STACK, &limit);
    const uintptr_t origin = round_up((uintptr_t)__libc_stack_end, 16);
    stack_area = &pimsim_areas[area_count];
    add_area(RANGE_STACK, origin, smaller(limit.rlim_cur, REACH), 0);

    /* Above lie the arguments and the environment, each where the others' lengths put it.
       The program's name comes last. */
    const char *name = (const char *)getauxval(AT_EXECFN);
    const uintptr_t end = name ? round_up((uintptr_t)name + strlen(name), PAGE_BYTES) : 0;
    if (end > origin)
        pimsim_areas[area_count++] =
            (struct area){origin, end - origin - 1, shift_to(RANGE_STACK, 0) + REACH / 2};
}

void pimsim_move_stack_origin(const void *origin)
{
    if (stack_area)
        stack_area->shift = shift_to(RANGE_STACK, (uintptr_t)origin);
}

void pimsim_survey_layout(void)
{
    const uintptr_t old_break = (uintptr_t)sbrk(0), heap = round_up(old_break, ROUND_BYTES);
    sbrk((intptr_t)(heap - old_break));

    /* The busiest come first. */
    add_image_number(0);
    add_area(RANGE_MAPPINGS, pad_mappings(), REACH, 0);
    add_area(RANGE_HEAP, heap, 0, REACH);
    add_stack();
    for (size_t number = 1; area_count < MAX_AREAS - 2 && add_image_number(number); number++)
        continue;
    const bool is_random = !(personality(0xffffffff) & ADDR_NO_RANDOMIZE);
    add_area(RANGE_EARLY_HEAP, is_random ? round_up(old_break, PAGE_BYTES) : heap, REACH, 0);

    /* What is left was mapped before now, as the first thread's own variables were. */
    const uintptr_t thread = (uintptr_t)__builtin_thread_pointer();
    pimsim_areas[area_count++] =
        (struct area){0, UINTPTR_MAX, shift_to(RANGE_OTHER, thread), UINTPTR_MAX};
}
