#!/bin/bash
# A nest in another shape does only what the input does, in corners that random nests miss.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
need_program clang

cat >nests.c <<'EOF'
#include <stdint.h>
#define ROWS for (long i = 0; i < n; i++)
#define COLUMNS for (long j = 0; j < m; j++)
#define FLAT(name) void name(int32_t *a, const int32_t *b, const int32_t *p, long n, long m, long pitch)
FLAT(gap_load) { ROWS COLUMNS if (b[i * pitch + j] < 9) a[i * pitch + j] = *p; }
FLAT(row_scalar) { ROWS { const int32_t s = *p; COLUMNS a[i * pitch + j] += s; } }
FLAT(stored_bound) { for (long i = 0; i < *p; i++) COLUMNS a[i * pitch + j] = b[i * pitch + j]; }
void wrapped(int32_t *a, uint32_t start, long n, long m) { ROWS COLUMNS a[(uint32_t)(start + i * 40 + j)] += 3; }

#define DEEP(name) void name(int32_t *restrict c, const int32_t *restrict a, const int32_t *restrict b, \
                             const long *restrict x, const long *restrict y, long z, long n, long m)
#define PRODUCT(length) { const long l = length; \
    for (long k = 0; k < m; k++) for (long j = 0; j < l; j++) c[i * 64 + j] += a[i * 64 + k] * b[k * 64 + j]; }
DEEP(loaded_length) { ROWS if (x[i]) PRODUCT(y[i]) }
DEEP(divided_length) { ROWS if (x[i]) PRODUCT(60 / (z - i)) }
DEEP(chosen_length) { ROWS PRODUCT(z ? 60 / z : 40) }
DEEP(sentinel) { ROWS if (x[i] > 0) { if (y[i] > 0) PRODUCT(z) else if (y[i] < 0) return; } }
void chosen_width(int32_t *a, long z, long n) { ROWS { const long m = z != i ? 60 / (z - i) : 40; COLUMNS a[i * 64 + j] += 3; } }
void stale_cell(int32_t *c, const int32_t *a, const int32_t *b, int32_t *p, long n, long m) {
    long i = 0, k;
    do {
        k = 0;
        do {
            const int32_t s = a[i * 64 + k];
            for (long j = 0; j < 40; j++) c[i * 64 + j] += s * b[k * 64 + j];
        } while (++k < m);
        *p = b[i];
    } while (++i < n);
}

float doubled(float *restrict to, const float *from, long n) { float last = 1; ROWS to[i] = last = from[i] * 2; return last; }
#ifndef __clang__
int namesake(int step) {
    __attribute__((noinline)) void doubled(int *p) { *p += step; }
    return doubled(&step), step;
}
#endif
EOF
cat >main.c <<'EOF'
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
enum { SIZE = 4096, PAGE = 4096 };
void gap_load(), row_scalar(), stored_bound(), wrapped(), loaded_length(), divided_length(), chosen_length(),
    sentinel(), chosen_width(), stale_cell();
float doubled(float *, const float *, long);
static int32_t a[SIZE], b[SIZE], c[SIZE];
static void show(const char *name, const int32_t *array, int count) {
    uint64_t hash = 0;
    for (int i = 0; i < count; i++) hash = hash * 1000003 + array[i];
    printf("%s %lx\n", name, hash);
    fflush(stdout);
}
#define RUN(name, array, ...) (name(array, __VA_ARGS__), show(#name, array, SIZE))
/* COUNT numbers, with no page after them. */
static long *numbers(int count, long value) {
    char *pages = mmap(0, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    long *first = (long *)(pages + PAGE) - count;
    mprotect(pages + PAGE, PAGE, PROT_NONE);
    for (int i = 0; i < count; i++) first[i] = value;
    return first;
}
int main(void) {
    for (int i = 0; i < SIZE; i++) a[i] = i % 13 + 1, b[i] = 10 + i % 7;
    RUN(gap_load, a, b, NULL, 20L, 37L, 40L);
    RUN(row_scalar, a, b, a + 85, 20L, 37L, 40L);
    a[85] = 20;
    RUN(stored_bound, a, b, a + 85, 0L, 37L, 40L);

    int32_t *far = mmap(0, 16L << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    int32_t *top = far + (1L << 32) - SIZE;
    mprotect(far, sizeof a, PROT_READ | PROT_WRITE);
    mprotect(top, sizeof a, PROT_READ | PROT_WRITE);
    RUN(wrapped, far, -100, 20L, 37L);
    show("its top", top, SIZE);

    long *all_but_last = numbers(20, 1), *stops = numbers(10, 1);
    all_but_last[19] = 0;
    stops[9] = -1;
    RUN(loaded_length, c, a, b, all_but_last, numbers(19, 40), 0L, 20L, 30L);
    RUN(divided_length, c, a, b, all_but_last, NULL, 19L, 20L, 30L);
    RUN(chosen_length, c, a, b, NULL, NULL, 0L, 20L, 30L);
    RUN(sentinel, c, a, b, numbers(10, 1), stops, 40L, 20L, 30L);
    RUN(chosen_width, c, 9L, 20L);
    RUN(stale_cell, c, a, b, a + 19 * 64 + 3, 20L, 30L);

    static float from[SIZE], to[SIZE];
    for (int i = 0; i < SIZE; i++) from[i] = i;
    printf("doubled %f\n", doubled(to, from, SIZE));
}
EOF
cc -O1 -w -c main.c
cc -O1 nests.c main.o -o native
./native >want
for PIM_CC in gcc clang; do
    export PIM_CC
    pim-cc -O2 -fno-tree-vectorize -fno-unroll-loops --pim-offload=always --pim-remarks \
        nests.c main.o -o offloaded 2>remarks
    pim-sim --functional ./offloaded >got 2>err || true
    cmp -s want got || fail "$PIM_CC differs: $(diff want got)"
    for name in row_scalar wrapped; do
        grep -q "in $name offloaded.*rows joined" remarks || fail "$PIM_CC: $(grep "$name" remarks)"
    done
done
