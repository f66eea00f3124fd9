#!/bin/bash
# The cost model's choices follow from the loop, the loops around it and the machine, and its
# estimates are near the simulator's times.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >loops.c <<'END'
#include <stdlib.h>
#define KERNEL __attribute__((noinline)) void
#define ROW(statement) for (long j = 0; j < N; j++) statement
typedef double *restrict array;
extern void other(void);
KERNEL sum(array a, array b) { ROW(a[j] += b[j]); }
KERNEL quotient(array a, array b) { ROW(a[j] = a[j] / b[j] / (b[j] + 1) / (b[j] + 2)); }
KERNEL any_length(long n, array a, array b) { for (long j = 0; j < n; j++) a[j] += b[j]; }
/* The call keeps these nests from being lifted, so the row is judged by the loop around it. */
KERNEL same_row(array a, array b) { for (long i = 0; i < 9000; i++) { ROW(a[j] += b[j]); other(); } }
KERNEL many_rows(array a, array b) { for (long i = 0; i < 9000; i++) { ROW(a[i * N + j] += b[i * N + j]); other(); } }
KERNEL some_rows(long m, array a, array b) { for (long i = 0; i < m; i++) { ROW(a[i * N + j] += b[i * N + j]); other(); } }
KERNEL spread(array a, array b) { ROW(a[j] = b[j * 1000]); }
KERNEL crowded(array a, array b) { ROW(a[j] = b[j * 16384]); }
KERNEL narrow(array a, array b)
{
    for (long j = 0; j < 100; j++) {
        double total = 0;
        for (long i = 0; i < 90000; i++)
            total += b[i * 100 + j];
        a[j] = total;
    }
}
KERNEL look_up(long n, array a, array table, const int *restrict key)
{
    for (long j = 0; j < n; j++)
        a[j] = table[key[j]];
}
END
cat >main.c <<'END'
#include <stdlib.h>
void sum(), quotient(), some_rows(), look_up();
void other(void) {}
int main(int argc, char **argv)
{
    const long n = atol(argv[2]), size = 400000;
    double *a = malloc(8 * size), *b = malloc(8 * size);
    int *key = malloc(4 * size);
    for (long i = 0; i < size; i++)
        a[i] = i, b[i] = 1 + i % 3, key[i] = i * 7919 % n;
    switch (*argv[1]) {
    case 's': sum(a, b); break;
    case 'q': quotient(a, b); break;
    case 'r': some_rows(n, a, b); break;
    default: look_up(size, a, b, key);
    }
}
END

# remarks N [OPTION]...
remarks() {
    gcc -O1 -DN="$1" -S loops.c
    pim-opt --remarks "${@:2}" loops.s -o pim.s 2>remarks
}
goes() { grep -q "loop in $1 offloaded" remarks || fail "$1 stays: $(grep "in $1 " remarks)"; }
stays() { ! grep -q "loop in $1 offloaded" remarks || fail "$1 goes: $(grep "in $1 " remarks)"; }
least() { sed -n 's/.*loop in any_length .* when it runs \([0-9]*\) times or more$/\1/p' remarks; }

remarks 4000
stays sum
contains remarks "loop in sum left alone: it would be slower in memory, at an estimated"
goes quotient
stays same_row
goes many_rows
contains remarks "loop in narrow offloaded at 1024 bytes"
equal "$(least)" $(((16384 + 1024) * 1024 / 16))

remarks 2000000
goes sum
goes spread
stays crowded

remarks 4000 --set=host.l3.kib=3072
equal "$(least)" $(((3072 + 1024) * 1024 / 16))
remarks 4000 --set=vpu.issue_ps=900000
stays quotient
remarks 4000 --offload=always
goes sum
lacks remarks estimated

exits 0 pim-opt --dump=cost loops.s -o pim.s
for term in "host's instructions" "host's data" "working set" write-backs "later misses" \
    "iterations around it: 9000" "as written"; do
    contains err "  $term"
done

# On a machine with small caches, what is known only to the run.
machine=(--set=host.l2.kib=64 --set=host.l3.kib=256)
build() {
    PIM_CC=gcc pim-cc -O1 -w -DN="$1" --pim-profile "${machine[@]/#--/--pim-}" "${@:2}" loops.c main.c -o pim
}
run() { pim-sim "${machine[@]}" --region="$1" --report=/dev/null --json=report.json ./pim "$2" "$3"; }
went() { run "$@" && json report.json '.pim.instructions > 0'; }
build 4000
equal "$(went some_rows r 3)" false
equal "$(went some_rows r 100)" true
equal "$(went look_up l 31)" false
equal "$(went look_up l 399989)" true

# near FUNCTION SIDE: the remark's estimate for that side is within a third of the simulator's time.
near() {
    local estimate
    estimate=$(sed -n "s/.*loop in $1 offloaded.*$2 \([0-9]*\) us.*/\1/p" remarks)
    run "$1" "${1:0:1}" 1
    equal "$(json report.json "(.time_ns / 1000 / $estimate) | . > 0.75 and . < 1.34")" true
}
remarks 400000 "${machine[@]}"
build 400000
near sum "an estimated"
build 400000 --pim-offload=off
near sum "the host's"
near quotient "the host's"
