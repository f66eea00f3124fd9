/* Runs each function of a test on many lengths and overlaps, and prints a digest of
   what it returns and leaves in memory. Two builds agree if they print the same.

   A function is "long f(T *a, T *b, T *c, long n, long k)". The end of its name says
   what the arrays hold: see KINDS. */

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Each array has room for strides and rows, and for indices a little below zero. */
enum { ROOM = 1 << 15, MARGIN = 1 << 10 };

struct function {
    const char *name;
    long (*run)(void *a, void *b, void *c, long n, long k);
};

/* The test's own table, which ends with a null name. */
extern const struct function functions[];

/* Small whole numbers, whose sums are exact in any order; then the awkward values. */
static const char *const kinds[] = {"_i32", "_i64", "_f32", "_f64", "_bits", "_ps", "_pd"};
enum kind { I32, I64, F32, F64, BITS, PS, PD };

static _Alignas(64) unsigned char memory[3 * ROOM], fresh[3 * ROOM];

static uint64_t next_random(void)
{
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + 1;
    return state >> 32;
}

static size_t element_bytes(enum kind kind)
{
    return kind == I64 || kind == F64 || kind == PD ? 8 : 4;
}

static double awkward_float(void)
{
    /* The only NaN is the one that x86 makes, so that payloads do not matter. */
    static const double values[] = {0.0,   -0.0, 1,    -1,   0.5,      2.5,       -1.5, 0.1,
                                    1e-40, 3e9,  -3e9, 1e19, INFINITY, -INFINITY, -NAN};
    return next_random() % 2 ? values[next_random() % COUNT_OF(values)]
                             : (double)(int32_t)next_random() / 65537;
}

static uint32_t awkward_bits(void)
{
    static const uint32_t values[] = {0,  0,  0,   1,         5,        31,         32,
                                      63, 64, 255, INT32_MAX, 1U << 31, UINT32_MAX, UINT32_MAX};
    return next_random() % 3 ? values[next_random() % COUNT_OF(values)] : (uint32_t)next_random();
}

static void fill(enum kind kind)
{
    for (size_t at = 0; at < sizeof fresh; at += element_bytes(kind)) {
        const int64_t small = (int64_t)(next_random() % 19) - 6;
        const int64_t whole = kind == BITS ? awkward_bits() : small;
        const double wide = kind >= PS ? awkward_float() : (double)small;
        const float narrow = (float)wide;
        const void *value = kind == F32 || kind == PS   ? (const void *)&narrow
                            : kind == F64 || kind == PD ? (const void *)&wide
                                                        : &whole;
        memcpy(fresh + at, value, element_bytes(kind));
    }
}

static uint64_t digest(void)
{
    uint64_t sum = 0, word;
    for (size_t at = 0; at < sizeof memory; at += sizeof word) {
        memcpy(&word, memory + at, sizeof word);
        sum = ((sum << 7 | sum >> 57) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return sum;
}

static void run_once(const struct function *function, size_t size, long n, const long *shifts)
{
    unsigned char *a = memory + MARGIN;
    unsigned char *b = shifts ? a + shifts[0] * (long)size : a + ROOM;
    unsigned char *c = shifts ? a + shifts[1] * (long)size : a + 2 * ROOM;
    memcpy(memory, fresh, sizeof memory);
    errno = 0;
    /* An empty loop has no right to its arrays. */
    const long result = n ? function->run(a, b, c, n, 3) : function->run(NULL, NULL, NULL, 0, 3);
    const int error = errno;
    printf("%s n=%ld b=a%+td c=a%+td: %lx errno %d memory %" PRIx64 "\n", function->name, n, b - a,
           c - a, result, error, digest());
}

static void run(const struct function *function)
{
    static const long lengths[] = {0, 1, 4, 5, 37, 256, 301};
    /* Where b and c start, in elements from a. */
    static const long overlaps[][2] = {{0, 0},   {1, 2000},  {-1, 2000}, {2000, 7},
                                       {-40, 9}, {2000, -1}, {40, 0}};
    enum kind kind = I32;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(strrchr(function->name, '_'), kinds[i]) == 0)
            kind = (enum kind)i;
    fill(kind);
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        run_once(function, element_bytes(kind), lengths[i], NULL);
    /* Overlaps would feed results back in, and make NaNs of all kinds. */
    for (size_t i = 0; kind < BITS && i < COUNT_OF(overlaps); i++)
        run_once(function, element_bytes(kind), 203, overlaps[i]);
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (const struct function *function = functions; function->name; function++)
        run(function);
    return 0;
}
