/* Prints the host's half of a machine file for the processor at hand.

   Sizes come from sysfs. Every other figure comes from a few instructions that stress
   that one thing, and none from the loops that the model is then checked against.
   What is not surveyed keeps the default machine's value. */

#include "harness.h"

#include <err.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Another thread may share the core at any moment, so quick trials are many. */
enum { CORE_TRIALS = 500, CACHE_TRIALS = 100, MEMORY_TRIALS = 15 };
enum { ROUNDS = 5000, COPIES = 64, LEVELS = 3, MAX_WAYS = 16, MAX_BUFFERS = 256 };
enum { CHASE_STEPS = 50000, MAX_WINDOW = 1024, WINDOW_STEP = 16 };

static double cycle_ns;

/* Memory under test, and how far through it the trials have got. */
struct area {
    char *memory;
    size_t bytes;
    void *cursor;
    const uint32_t *order;
    size_t used, padding;
    int trials;
};

/* A trial returns how many things it did. This is the least time for one of them. */
static double best_ns(size_t (*trial)(struct area *), struct area *area)
{
    double best = INFINITY;
    for (int i = 0; i < area->trials; i++) {
        const double start = now_ns();
        const double count = (double)trial(area);
        best = fmin(best, (now_ns() - start) / count);
    }
    return best;
}

static double cycles(size_t (*trial)(struct area *), struct area *area)
{
    return best_ns(trial, area) / cycle_ns;
}

static void print(const char *key, double value)
{
    printf("host.%s = %.0f\n", key, fmax(value, 1));
}

/* The core. */

#ifdef __AVX512F__
#define WIDEST "zmm"
#define WIDEST_BYTES 64
#else
#define WIDEST "ymm"
#define WIDEST_BYTES 32
#endif

/* Defines a trial that repeats TEXT, which does COUNT things. */
#define REPEAT(name, count, text)                                                                  \
    static size_t name(struct area *area)                                                          \
    {                                                                                              \
        static const double almost_one = 1.0000001;                                                \
        size_t rounds = ROUNDS;                                                                    \
        __asm__ volatile("movsd %[value], %%xmm0; movsd %[value], %%xmm1\n"                        \
                         "mov $1 << 30, %%eax; mov $1, %%ecx; xor %%edx, %%edx\n"                  \
                         ".p2align 6; 1: .rept %c[copies];" text "; .endr; dec %[rounds]; jnz 1b"  \
                         : [rounds] "+r"(rounds)                                                   \
                         : [value] "m"(almost_one), [copies] "i"(COPIES), "S"(area->memory)        \
                         : "rax", "rcx", "rdx", "xmm0", "xmm1", "xmm2", "xmm3", "memory", "cc");   \
        return (size_t)ROUNDS * COPIES * (count);                                                  \
    }

REPEAT(add_chain, 1, "add %%rcx, %%rax")
REPEAT(multiply_chain, 1, "imul %%rcx, %%rax")
REPEAT(divide_chain, 1, "div %%ecx")
REPEAT(fp_add_chain, 1, "addsd %%xmm1, %%xmm0")
REPEAT(fp_multiply_chain, 1, "mulsd %%xmm1, %%xmm0")
REPEAT(fp_divide_chain, 1, "divsd %%xmm1, %%xmm0")
REPEAT(vector_chain, 1, "paddd %%xmm1, %%xmm0")
REPEAT(shuffle_chain, 1, "shufpd $1, %%xmm0, %%xmm0")
REPEAT(convert_chain, 2, "cvtpd2ps %%xmm0, %%xmm0; cvtps2pd %%xmm0, %%xmm0")
REPEAT(forward_chain, 1, "movsd %%xmm0, (%%rsi); movsd (%%rsi), %%xmm0")
REPEAT(copies, 4,
       "mov %%rcx, %%rax; movaps %%xmm1, %%xmm2; mov %%rcx, %%rdx; movaps %%xmm1, %%xmm3")
REPEAT(loads, 2, "movsd (%%rsi), %%xmm2; movsd 8(%%rsi), %%xmm3")
REPEAT(stores, 2, "movsd %%xmm1, (%%rsi); movsd %%xmm1, 8(%%rsi)")
REPEAT(arithmetic, 2, "vaddsd %%xmm1, %%xmm1, %%xmm2; vmulsd %%xmm1, %%xmm1, %%xmm3")
REPEAT(divisions, 1, "vdivsd %%xmm1, %%xmm1, %%xmm2")
REPEAT(wide_divisions, 1, "vdivpd %%" WIDEST "1, %%" WIDEST "1, %%" WIDEST "2")

static void survey_divider(struct area *area)
{
    const double narrow = cycles(divisions, area), wide = cycles(wide_divisions, area);
    __asm__ volatile("vzeroupper");
    print("divider_cycles", narrow);
    print("divider_bytes", WIDEST_BYTES / exp2(round(log2(fmax(wide / narrow, 1)))));
}

static void survey_core(void)
{
    struct area area = {.memory = allocate(LINE), .trials = CORE_TRIALS};
    cycle_ns = best_ns(add_chain, &area);
    print("clock_mhz", 1000 / cycle_ns);
    print("issue_width", 1 / cycles(copies, &area));
    print("load_ports", 1 / cycles(loads, &area));
    print("store_ports", 1 / cycles(stores, &area));
    print("vector_ports", 1 / cycles(arithmetic, &area));
    print("latency.int_mul", cycles(multiply_chain, &area));
    print("latency.int_div", cycles(divide_chain, &area));
    print("latency.fp_add", cycles(fp_add_chain, &area));
    print("latency.fp_mul", cycles(fp_multiply_chain, &area));
    print("latency.fp_div", cycles(fp_divide_chain, &area));
    print("latency.vector_alu", cycles(vector_chain, &area));
    print("latency.shuffle", cycles(shuffle_chain, &area));
    print("latency.convert", cycles(convert_chain, &area));
    print("latency.forward", cycles(forward_chain, &area));
    survey_divider(&area);
    free(area.memory);
}

/* Caches and memory. */

static size_t chase(struct area *area)
{
    void *volatile *cursor = area->cursor;
    for (size_t i = 0; i < CHASE_STEPS; i++)
        cursor = *cursor;
    area->cursor = (void *)cursor;
    return CHASE_STEPS;
}

/* Reads whole lines, with the widest loads that there are. */
static size_t stream(struct area *area)
{
    typedef char vector __attribute__((vector_size(WIDEST_BYTES)));
    const volatile vector *vectors = (vector *)area->memory;
    const size_t passes = 1 + (size_t)16 * MIB / area->bytes, count = area->bytes / sizeof(vector);
    for (size_t pass = 0; pass < passes; pass++)
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            (void)vectors[i];
    return passes * area->bytes / LINE;
}

/* Misses that depend on nothing. */
static size_t scatter(struct area *area)
{
    const volatile char *memory = area->memory;
    const uint32_t *order = area->order + area->used;
    for (size_t i = 0; i < CHASE_STEPS; i++)
        (void)memory[(size_t)order[i] * LINE];
    area->used += CHASE_STEPS;
    return CHASE_STEPS;
}

/* Two chases take turns, with padding between them. */
static size_t chase_apart(struct area *area)
{
    enum { STEPS = 500, MOVE_BYTES = 2 };
    void *first = area->cursor, *second = area->memory + (size_t)area->order[area->used++] * LINE;
    size_t steps = STEPS;
    __asm__ volatile(
        "lea 2f(%%rip), %%rax; sub %[padding], %%rax\n"
        "lea 3f(%%rip), %%rdx; sub %[padding], %%rdx\n"
        "1: mov (%[first]), %[first]; jmp *%%rax; .rept %c[most]; mov %%esi, %%ecx; .endr\n"
        "2: mov (%[second]), %[second]; jmp *%%rdx; .rept %c[most]; mov %%esi, %%ecx; .endr\n"
        "3: dec %[steps]; jnz 1b"
        : [first] "+&r"(first), [second] "+&r"(second), [steps] "+&r"(steps)
        : [padding] "r"(area->padding * MOVE_BYTES), [most] "i"(MAX_WINDOW)
        : "rax", "rcx", "rdx", "memory", "cc");
    area->cursor = first;
    return STEPS;
}

/* The two chases overlap until the padding fills the window; then their time doubles. */
static double window_size(struct area *area)
{
    area->padding = WINDOW_STEP;
    const double overlapped = cycles(chase_apart, area);
    while (area->padding < MAX_WINDOW && cycles(chase_apart, area) < 1.5 * overlapped)
        area->padding += WINDOW_STEP;
    return (double)area->padding;
}

static struct area make_area(size_t bytes, int trials)
{
    struct area area = {.memory = allocate(bytes), .bytes = bytes, .trials = trials};
    area.cursor = link_lines(area.memory, bytes);
    return area;
}

static bool read_cache_fact(int index, const char *name, char text[32])
{
    char path[128];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    const bool is_read = fgets(text, 32, file);
    fclose(file);
    return is_read;
}

static size_t cache_fact(int level, const char *name)
{
    char text[32];
    for (int i = 0; read_cache_fact(i, "level", text); i++)
        if (strtol(text, NULL, 10) == level && read_cache_fact(i, "type", text) && text[0] != 'I' &&
            read_cache_fact(i, name, text))
            return strtoul(text, NULL, 10);
    errx(1, "sysfs does not give the %s of cache level %d", name, level);
}

/* Returns the level's latency. */
static double survey_cache(int level)
{
    const size_t kib = cache_fact(level, "size");
    size_t ways = cache_fact(level, "ways_of_associativity");
    while (ways > MAX_WAYS || kib * KIB / LINE % ways != 0)
        ways--;
    /* Other cores share the last level, so use just enough of it to overflow the second. */
    struct area area =
        make_area(level < LEVELS ? kib * KIB / 2 : 3 * cache_fact(2, "size") * KIB, CACHE_TRIALS);
    const double streamed = cycles(stream, &area), latency = cycles(chase, &area);
    printf("host.l%d.kib = %zu\nhost.l%d.ways = %zu\n", level, kib, level, ways);
    printf("host.l%d.cycles = %.0f\n", level, latency);
    printf("host.l%d.bytes_per_cycle = %.0f\n", level, LINE / streamed);
    free(area.memory);
    return latency;
}

/* By Little's law, the misses in flight are the latency over the time between two. */
static void survey_memory(double last_cache_latency)
{
    const size_t bytes = (size_t)fmax(512.0 * MIB, 4.0 * KIB * (double)cache_fact(LEVELS, "size"));
    struct area area = make_area(bytes, MEMORY_TRIALS);
    uint32_t *order = shuffled(bytes / LINE);
    area.order = order;
    const double streamed = cycles(stream, &area), latency = cycles(chase, &area);
    const double in_stream = fmin(latency / streamed, MAX_BUFFERS);
    print("uncore_cycles", latency - last_cache_latency);
    print("memory_requests", in_stream);
    print("prefetch_lines", in_stream);
    print("window", window_size(&area));
    area.used = bytes / LINE / 2;
    print("fill_buffers", fmin(latency / cycles(scatter, &area), MAX_BUFFERS));
    free(order);
    free(area.memory);
}

int main(void)
{
    survey_core();
    double latency = 0;
    for (int level = 1; level <= LEVELS; level++)
        latency = survey_cache(level);
    survey_memory(latency);
    return 0;
}
