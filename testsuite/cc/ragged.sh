#!/bin/bash
# Inner loops whose lengths differ run to the longest lane, and give the native build's
# results: with empty rows, with arrays that overlap, and beside unmapped pages.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
need_program clang

cat >loops.c <<'END'
#include <stddef.h>
#include <stdint.h>
#define LOOP(name, I, C, T) void name(size_t n, const I *first, const C *column, const T *w, const T *x, T *y)
LOOP(rank, size_t, int32_t, double) {
    for (size_t v = 0; v < n; v++) {
        double sum = 0;
        for (size_t e = first[v]; e < first[v + 1]; e++) sum += x[column[e]];
        y[v] = 0.5 + 0.85 * sum;
    }
}
LOOP(product, int32_t, int32_t, float) {
    for (size_t v = 0; v < n; v++) {
        float sum = 0;
        for (int32_t e = first[v]; e < first[v + 1]; e++) sum += w[e] * x[column[e]];
        y[v] = sum;
    }
}
LOOP(least, uint32_t, uint32_t, int32_t) {
    for (size_t v = 0; v < n; v++) {
        int32_t best = y[v];
        for (uint32_t e = first[v], end = first[v + 1]; e < end; e++)
            best = x[column[e]] + w[e] < best ? x[column[e]] + w[e] : best;
        y[v] = best;
    }
}
LOOP(last, int64_t, int64_t, int64_t) {
    for (size_t v = 0; v < n; v++) {
        int64_t old = 3, new = 5;
        for (int64_t e = first[v]; e < first[v + 1]; e++) old += new, new = w[e] ^ column[e];
        y[v] = old - 2 * new;
    }
}
/* gcc gives the empty rows their own copy of the outer loop's end, and so a second exit. */
LOOP(total, int64_t, int64_t, int64_t) {
    for (size_t v = 0; v < n; v++) {
        int64_t sum = 0;
        for (int64_t e = first[v]; e < first[v + 1]; e++) sum += w[e];
        y[v] = sum;
    }
}
LOOP(prefix, size_t, int32_t, double) {
    for (size_t v = 0; v < n; v++) {
        double sum = 1;
        for (size_t k = 0; k < v; k++) sum = sum / 2 + x[k];
        y[v] = sum;
    }
}
END
cat >main.c <<'END'
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
enum { SPACE = 1 << 17 };
typedef void loop(size_t, void *, void *, void *, void *, void *);
loop rank, product, least, last, total, prefix;
static const struct { loop *run; size_t first, column, value; int is_float; } loops[] = {
    {rank, 8, 4, 8, 1}, {product, 4, 4, 4, 1}, {least, 4, 4, 4, 0}, {last, 8, 8, 8, 0},
    {total, 8, 8, 8, 0}, {prefix, 8, 4, 8, 1}};
static uint64_t state = 1;
static int64_t below(size_t limit) { return (state = state * 6364136223846793005 + 1, state >> 33) % limit; }
static void put(char *array, size_t i, size_t size, int64_t value, int is_float) {
    const double wide = value / 7.0;
    const float narrow = wide;
    memcpy(array + i * size, !is_float ? (void *)&value : size == 8 ? (void *)&wide : &narrow, size);
}
int main(void) {
    char *ends[5];
    for (int i = 0; i < 5; i++) {
        ends[i] = (char *)mmap(0, SPACE + 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + SPACE;
        mprotect(ends[i], 4096, PROT_NONE);
    }
    for (int trial = 0; trial < 180; trial++) {
        const __auto_type l = loops[trial % 6];
        const size_t n = trial < 48 ? trial / 6 : 1 + below(trial % 7 ? 150 : 1200), most = 1 + below(9);
        char *first = ends[0] - (n + 1) * l.first, *x = ends[3] - n * l.value, *y = ends[4] - n * l.value;
        size_t edges = 0;
        for (size_t v = 0; v <= n; v++) {
            put(first, v, l.first, edges, 0);
            edges += v < n ? below(most) : 0;
        }
        char *column = ends[1] - edges * l.column, *w = ends[2] - edges * l.value;
        for (size_t e = 0; e < edges; e++)
            put(column, e, l.column, below(n), 0), put(w, e, l.value, below(99), l.is_float);
        if (below(3) == 0)
            y = below(2) ? x - below(n + 2) * l.value : ends[2] - (n + below(edges + 1)) * l.value;
        for (size_t v = 0; v < n; v++)
            put(x, v, l.value, below(99), l.is_float), put(y, v, l.value, below(99), l.is_float);
        l.run(n, first, column, w, x, y);
        uint64_t hash = 0;
        for (size_t i = 0; i < n * l.value; i++) hash = (hash + y[i]) * 0x9e3779b97f4a7c15 >> 1;
        printf("trial %d, %zu rows: %lx\n", trial, n, hash);
    }
}
END
cc -O1 -w -c main.c -o main.o

# agrees 'FUNCTION...' 'COMPILER FLAG...' OPTION...: and those functions are offloaded.
agrees() {
    local flags names=$1
    shift
    read -r PIM_CC flags <<<"$1"
    read -ra flags <<<"$flags -ffp-contract=off -fno-tree-vectorize -fno-unroll-loops"
    export PIM_CC
    "$PIM_CC" "${flags[@]}" loops.c main.o -o native
    pim-cc "${flags[@]}" --pim-offload=always --pim-remarks "${@:2}" loops.c main.o -o offloaded 2>remarks
    ./native >want
    pim-sim --functional ./offloaded >got 2>err || true
    cmp -s want got || fail "$* differs: $(diff want got | head)"
    for name in $names; do
        grep -q "loop in $name offloaded.*to the longest" remarks || fail "$*: $(grep "$name" remarks)"
        # Nearly every chunk has an empty row, so this shows that they do not make it give up.
        pim-sim --functional --region="$name" --json=report.json ./offloaded >got 2>err
        (($(json report.json .pim.bytes_written) > 4000)) || fail "$*: $name stored little on the PIM"
    done
}

# gcc rotates the triangular nest, and clang passes the end of a 32-bit row on to the next.
agrees "rank product least last total" "gcc -O2"
agrees "rank least last prefix" "clang -O2 -masm=intel" --pim-vector-size=256
agrees "rank product least last" "gcc -O3" --pim-set=vaults=4 --pim-set=vpu.registers=4
