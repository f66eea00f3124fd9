#!/bin/bash
# Loops round nests are jammed, and give the native results at any size and overlap.
# For a longer run: jam.sh SEED RUNS
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
need_program clang

seed=${1:-1} runs=${2:-24} here=$top_srcdir/testsuite/lift
cat >products.c <<'END'
#include "jam.h"
#define FOR(i, n) for (I i = 0; i < (I)(n); i++)
#define C(i, j) c[(i) * (I)width + (j)]
#define A(i, k) a[(i) * (I)terms + (k)]
#define B(k, j) b[(k) * (I)width + (j)]
#define IKJ FOR(k, terms) FOR(j, width) C(i, j) += A(i, k) * B(k, j)
#define DOT(T) FOR(j, width) { T s = 0; FOR(k, terms) s += A(i, k) * B(k, j); C(i, j) = s; }

/* Those named "other" need not be jammed, and some must not be. */
#define PRODUCTS(X) \
    X(ikj, double, long, 0, FOR(i, rows) IKJ) \
    X(ikj_int, unsigned, int, 0, FOR(i, rows) IKJ) \
    X(ijk, float, long, 0, FOR(i, rows) DOT(float)) \
    X(in_place, double, int, 0, FOR(i, rows) FOR(j, width) { C(i, j) *= 3; FOR(k, terms) C(i, j) += A(i, k) * B(k, j); }) \
    X(scaled, double, long, 0, FOR(i, rows) { FOR(j, width) C(i, j) *= 0.7; IKJ; }) \
    X(upwards, float, long, 0, for (I i = rows - 1; i >= 0; i--) IKJ) \
    X(two_sums, unsigned, long, 0, FOR(i, rows) FOR(j, width) { \
        unsigned s = i, t = j; FOR(k, terms) s += A(i, k) * B(k, j), t ^= s; C(i, j) = s - t; }) \
    X(triangle, double, long, 1, FOR(i, rows) FOR(k, terms) FOR(j, i + 1) C(i, j) += A(i, k) * B(k, j)) \
    X(other_shrinking, float, int, 1, FOR(i, rows) for (I j = i; j < rows; j++) FOR(k, terms) C(i, j) += A(i, k) * B(k, j)) \
    X(three_loops, double, long, 0, FOR(i, rows) { IKJ; FOR(j, width) C(i, j) += i; IKJ; result += 3; }) \
    X(other_last, unsigned, long, 0, FOR(i, rows) FOR(j, width) { \
        unsigned s = 0; FOR(k, terms) s += A(i, k) * B(k, j); result = C(i, j) = s; }) \
    X(other_total, unsigned, long, 0, FOR(i, rows) FOR(j, width) { \
        unsigned s = 0; FOR(k, terms) s += A(i, k) * B(k, j); result += C(i, j) = s; }) \
    X(other_row_above, double, long, 0, for (I i = 1; i < rows; i++) FOR(j, width) { \
        double s = C(i - 1, j); FOR(k, terms) s += A(i, k) * B(k, j); C(i, j) = s; }) \
    X(other_one_row, double, long, 0, FOR(i, rows) FOR(k, terms) FOR(j, width) C(0, j) += A(i, k) * B(k, j)) \
    X(other_pivot, double, long, 0, if (width) FOR(i, rows) { double p = C(i / 2, 0); FOR(k, terms) FOR(j, width) C(i, j) += p * B(k, j); }) \
    X(first_term, double, long, 0, if (terms) FOR(i, rows) { double p = A(i, 0); FOR(k, terms) FOR(j, width) C(i, j) += p * B(k, j); }) \
    X(other_terms, float, long, 0, FOR(i, rows) FOR(k, i < terms ? i : terms) FOR(j, width) C(i, j) += A(i, k) * B(k, j))

#define DEFINE(name, T, index, square, ...) \
    void name(void *cv, void *av, void *bv, long rows, long width, long terms) \
    { typedef index I; T *c = cv, *a = av, *b = bv; long result = 0; __VA_ARGS__; outcome = result; }
#define LIST(name, T, index, square, ...) {#name, name, sizeof(T), square},
long outcome;
PRODUCTS(DEFINE)
const struct product products[] = {PRODUCTS(LIST){0}};
END
cc -O2 -D_GNU_SOURCE -c "$here/jam-driver.c" -o driver.o

names=$(sed -nE 's/^ *X\((\w+),.*/\1/p' products.c | xargs)

compile() {
    echo "$*"
    "$@" -I"$here" -S products.c -o products.s
    cc driver.o products.s -o native
    ./native $((++seed)) "$runs" >want
}

# agrees PIM-OPT-OPTION...: a --set goes to all the tools.
agrees() {
    local machine=()
    for option; do
        [[ $option != --set=* ]] || machine+=("$option")
    done
    exits 0 pim-opt --offload=always --remarks "$@" products.s -o jammed.s
    mv err remarks
    pim-as "${machine[@]}" jammed.s -o jammed.o
    pim-ld "${machine[@]}" driver.o jammed.o -o jammed
    pim-sim "${machine[@]}" --functional --json=report.json ./jammed $seed "$runs" >got 2>err || true
    cmp -s want got || fail "$* differs: $(cat err)"$'\n'"$(diff want got | awk '/^</ && !seen[$2]++')"
}

jams() {
    for name; do
        grep -q "loop in $name .*jammed" remarks || fail "$name is not jammed: $(grep -w "$name" remarks)"
    done
}

# saves_loads NAME...: the guards let the jam run, so it takes fewer instructions than none.
saves_loads() {
    local name count
    mv report.json jammed.json
    agrees --jam=1
    lacks remarks jammed
    for name; do
        count=".functions[] | select(.name == \"$name\").pim_instructions"
        (($(json jammed.json "$count") < $(json report.json "$count"))) || fail "$name saved nothing"
    done
}

# Unless it knows that no register holds a result, pim-opt leaves the last row to the inner loops.
declare_void() {
    echo "# pim-opt: void $names" >>products.s
}

plain=(ikj ikj_int ijk in_place scaled upwards triangle three_loops first_term)
gcc=(gcc -O2 -fno-tree-vectorize)
compile "${gcc[@]}"
agrees --jam=2
jams "${plain[@]}"
declare_void
agrees
jams "${plain[@]}" two_sums
grep -q "in ikj .* with 4 iterations jammed" remarks
grep -q "in two_sums .* with 2 iterations jammed" remarks
contains remarks "in other_row_above left alone: each iteration uses the row"
saves_loads ikj ikj_int ijk scaled upwards three_loops first_term

# With few registers, the compiler keeps counters and pointers in the frame.
compile "${gcc[@]}" -ffixed-r{10,11,12,13,14,15} -ffixed-rbx
declare_void
agrees --jam=3 --set=vaults=4
contains remarks "with 3 iterations jammed"
jams ikj ijk scaled

compile clang -O2 -fno-vectorize -fno-unroll-loops -fno-addrsig -masm=intel
declare_void
agrees --set=vpu.registers=4
jams "${plain[@]}"

# A packed loop beside the nest does not make the nest count as packed.
cat >beside.c <<'END'
void beside(double (*c)[512], double (*a)[64], double (*b)[512], long rows) {
    for (long i = 0; i < rows; i++) {
        for (int j = 0; j < 512; j++) c[i][j] *= 3;
        for (int k = 0; k < 64; k++) for (int j = 0; j < 512; j++) c[i][j] += a[i][k] * b[k][j];
    }
}
END
clang -Os -fno-addrsig -S beside.c
contains beside.s mulpd
exits 0 pim-opt --offload=always --remarks beside.s -o jammed.s
contains err "iterations jammed"
