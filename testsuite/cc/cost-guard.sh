#!/bin/bash
# To estimate a nest, the guard neither loads nor divides for a row that the input passes over.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >nests.c <<'EOF'
void quotient(float *restrict a, const float *restrict b, const long *restrict on, long z, long n) {
    for (long i = 0; i < n; i++)
        if (on[i]) for (long j = 0, m = 4000000 / (z - i); j < m; j++) a[i * 64 + j] += b[j];
}
void sparse(double *restrict y, const double *restrict x, const long *restrict on, const long *restrict first, long n) {
    for (long v = 0; v < n; v++)
        if (on[v]) {
            double sum = 0;
            for (long e = first[v], end = first[v + 1]; e < end; e++) sum += x[e];
            y[v] = sum;
        }
}
EOF
cat >main.c <<'EOF'
#include <sys/mman.h>
void quotient(), sparse();
static float a[1 << 16], b[1 << 16];
static double x[1 << 16], y[10];
static long on[400000];
int main(void) {
    long *first = mmap(0, sizeof on + 8, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(first, 4096, PROT_READ | PROT_WRITE);
    for (int i = 0; i <= 10; i++) on[i] = i < 10, first[i] = 5000 * i;
    b[0] = x[0] = 1;
    for (long n = 3999; n <= 4000; n++) quotient(a, b, on, 2000L, n);
    sparse(y, x, on, first, 400000L);
    return a[0] != 2 || y[0] != 1;
}
EOF
cc -w -c main.c
PIM_CC=gcc pim-cc -O2 -fno-tree-vectorize --pim-remarks nests.c main.o -o nests 2>remarks
for name in quotient sparse; do
    grep -q "in $name offloaded.*over enough data" remarks || fail "$name is not weighed: $(cat remarks)"
done
./nests
