/* Makes a compiler emit many kinds of code. varied() returns a digest of it all. */

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATE static __attribute__((noinline))

enum { COUNT = 203 };

uint64_t varied(int seed);

_Thread_local int shared_tally = 3;
static _Thread_local int own_tallies[2];
static float xs[COUNT], ys[COUNT];
static int order[COUNT];
static jmp_buf escape;

SEPARATE void gather_and_mask(float *restrict to, const float *restrict from,
                              const int *restrict index, float scale)
{
    for (int i = 0; i < COUNT; i++)
        to[i] += from[index[i]] * scale;
    for (int i = 0; i < COUNT; i++)
        if (from[i] > 40)
            to[i] = from[i] + 2;
}

SEPARATE int choose(int which, int value)
{
    switch (which % 7) {
    case 0:
        return value + shared_tally++;
    case 1:
        return value * 3;
    case 2:
        return own_tallies[value & 1] += value;
    case 3:
        return value / 5;
    case 4:
        return value ^ own_tallies[0];
    case 5:
        return -value;
    default:
        return value >> 2;
    }
}

SEPARATE int in_red_zone(int seed)
{
    volatile int cells[24];
    for (int i = 0; i < 24; i++)
        cells[i] = seed + i;
    int sum = 0;
    for (int i = 0; i < 24; i++)
        sum += cells[(i * 7 + seed) % 24] * i;
    return sum;
}

SEPARATE long double extended(int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    long double sum = 1;
    while (count--)
        sum = sum / 3 + (sum > 2 ? va_arg(arguments, double) : -va_arg(arguments, double));
    va_end(arguments);
    return sum;
}

struct sheet {
    long cells[70];
};

SEPARATE struct sheet copy_sheet(const struct sheet *from, int length)
{
    struct sheet copy = *from, blank = {{0}};
    _Alignas(64) char aligned[64] = {(char)length};
    char sized[length];
    memset(sized, length, (size_t)length);
    __asm__("" : : "r"(aligned), "r"(sized), "r"(&blank) : "memory");
    copy.cells[length] += blank.cells[length] + aligned[0] + sized[length / 2];
    return copy;
}

SEPARATE __attribute__((cold, noreturn)) void give_up(int value)
{
    longjmp(escape, value);
}

static int compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

/* The carry lives across a load whose address needs a new probe. */
SEPARATE uint64_t carried(const int *const *cell, uint64_t value)
{
    uint64_t sum = 0;
    __asm__("{add %[value], %[value]|add %[value], %[value]}\n"
            "{mov (%[cell]), %[cell]|mov %[cell], [%[cell]]}\n"
            "{movslq (%[cell]), %[sum]|movsxd %[sum], dword ptr [%[cell]]}\n"
            "{adc $0, %[sum]|adc %[sum], 0}"
            : [sum] "=&r"(sum), [value] "+r"(value), [cell] "+r"(cell)
            :
            : "cc", "memory");
    return sum;
}

SEPARATE uint64_t escaping(int seed)
{
    volatile uint64_t digest = 0;
    if (setjmp(escape) == 0)
        for (int i = 0;; i++) {
            if (i > seed + 40)
                give_up(i);
            digest = digest * 31 + (uint64_t)choose(i, in_red_zone(i));
        }
    return digest;
}

uint64_t varied(int seed)
{
    for (int i = 0; i < COUNT; i++) {
        xs[i] = (float)((i * 37 + seed) % 101);
        order[i] = (i * 59 + seed) % COUNT;
    }
    gather_and_mask(ys, xs, order, (float)seed);
    qsort(order, 20, sizeof *order, compare);

    uint64_t digest = escaping(seed);
    for (int i = 0; i < COUNT; i++)
        digest = digest * 33 + (uint64_t)ys[i] + (uint64_t)order[i];
    const struct sheet sheet = {{seed, 2, 3}};
    const int *cell = &order[5];
    digest += (uint64_t)copy_sheet(&sheet, seed + 9).cells[seed + 9];
    digest += (uint64_t)(int64_t)(extended(3, -9.5, 2.25, exp(seed)) * 1000);
    return digest + carried(&cell, UINT64_MAX) + carried(&cell, 1);
}
