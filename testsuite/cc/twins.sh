#!/bin/bash
# A function that is compiled more plainly keeps its best code too, and small calls run that.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
need_program clang

cat >twins.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#define APART __attribute__((noinline))
static long calls;
APART void smooth(int n, float *a, const float *b)
{
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            a[i * n + j] = 0.375f * (b[(i - 1) * n + j] + b[(i + 1) * n + j]) - 1.5f;
}
/* Its caller keeps values in whatever registers it leaves alone. */
static APART void add_rows(long n, float *restrict sum, const float *restrict b)
{
    calls++;
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++)
            sum[j] += b[i * n + j];
}
/* The table names its labels, so a copy of it would jump into the original. */
APART void threaded(long n, float *restrict sum, const float *restrict b)
{
    static void *const ways[] = {&&rows, &&done};
    goto *ways[n % 2];
rows:
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++)
            sum[j] += b[i * n + j];
done:;
}
int main(int argc, char **argv)
{
    const int n = atoi(argv[argc - 1]);
    float *a = calloc(n * n + 1, 4), *b = calloc(n * n + 1, 4);
    for (int i = 0; i < n * n; i += 3)
        b[i] = i % 17;
    smooth(n, a, b), threaded(n, a, b);
    double x = n, y = 2 * x + 1, z = x * y, sum = 0;
    for (int i = 0; i < 3; i++)
        add_rows(n, a, b), x += y, y += z, z -= i;
    for (int i = 0; i < n * n; i++)
        sum += a[i] * (i % 5);
    printf("%.3f %g %g %g %ld\n", sum, x, y, z, calls);
}
END

# ran N: how smooth ran, after checking the result.
ran() {
    equal "$(pim-sim --report=/dev/null --json=report.json ./pim "$1")" "$(./native "$1")"
    json report.json '[.functions[] | select(.name | startswith("smooth"))] |
        if any(.pim_instructions > 0) then "in memory"
        elif any(.name == "smooth.host") then "as its twin" else "plainly" end'
}

small=(--pim-set=host.l2.kib=64 --pim-set=host.l3.kib=256)
for flags in "-g -fPIC -fcf-protection" "-masm=intel -fno-pie -no-pie"; do
    read -ra flags <<<"$flags"
    gcc -O3 "${flags[@]}" twins.c -o native
    PIM_CC=gcc pim-cc -O3 "${flags[@]}" --pim-profile "${small[@]}" twins.c -o pim
    equal "$(ran 21)" "as its twin"
    equal "$(ran 400)" "in memory"
    nm pim >symbols
    lacks symbols threaded.host
done

PIM_CC=clang pim-cc -O3 --pim-profile "${small[@]}" twins.c -o pim
equal "$(ran 21)" "as its twin"
equal "$(ran 400)" "in memory"

# Where nothing is left to the run, no function needs a twin.
for option in --pim-offload=always --pim-policy=primo --pim-strict; do
    PIM_CC=gcc pim-cc -O3 $option -S twins.c
    lacks twins.s .host
done
cat >fixed.c <<'END'
void add_rows(float *restrict sum, const float *restrict b)
{
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            sum[j] += b[i * N + j];
}
END
PIM_CC=gcc pim-cc -O3 -DN=4000 -S fixed.c
contains fixed.s PIM_
lacks fixed.s .host
PIM_CC=gcc pim-cc -O3 -DN=72 -S fixed.c
lacks fixed.s PIM_
contains fixed.s addps

# This instruction set cannot mask the rows of a triangle, so only the jam's leftovers are weighed.
cat >triangle.c <<'END'
void triangle(long n, float *c, const float *a, const float *b)
{
    for (long i = 0; i < n; i++)
        for (long k = 0; k < n; k++) {
            const float s = a[i * n + k];
            for (long j = 0; j <= i; j++)
                c[i * n + j] += s * b[k * n + j];
        }
}
END
gcc -O2 -fno-tree-vectorize -S triangle.c
sed 's/triangle/&.host/g; s/\.L/.Lhost/g' triangle.s | cat triangle.s - >both.s
printf '%s\n' 'extend rvu' 'remove VINDEX' >unnumbered.isa
exits 0 pim-opt --isa=unnumbered.isa --remarks both.s
contains err "one iteration at a time"

# In AT&T syntax, a name that starts with '$' must not pass for an immediate.
cat >dollars.c <<'END'
float $a[1 << 23];
void $scale(long n) { for (long i = 0; i < n; i++) $a[i] *= 3; }
END
gcc -O2 -fno-pie -S dollars.c
sed -n '/^.scale:/,/\.size/{s/scale/&.host/g; s/\.L/.Lhost/g; p}' dollars.s >twin.s
cat dollars.s - twin.s <<<".text; .type \$scale.host, @function" | pim-opt - -o both.s
contains both.s PIM_
grep -q 'jmp.*scale.host' both.s

# The vectorizer aligns these arrays further than the plain compilation does.
if has_cpu avx2; then
    cat >aligned.c <<'EOF'
char p[48] = {1}; float a[200][64] = {1}; char q[48] = {1}; float b[200][64] = {1};
char r[48] = {1}; float c[200][64] = {1};
__attribute__((noipa)) void product(long n, long m)
{
    for (long i = 0; i < n; i++)
        for (long k = 0; k < m; k++)
            for (long j = 0; j < 64; j++)
                c[i][j] += a[i][k] * b[k][j];
}
int main(void) { product(3, 3); return c[0][0] != 2; }
EOF
    PIM_CC=gcc pim-cc -O3 -march=x86-64-v3 -malign-data=abi -ffp-contract=off aligned.c -o aligned
    ./aligned
fi
