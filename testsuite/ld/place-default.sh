#!/bin/bash
# pim-cc places arrays by default, but not for the host alone or under the paper's policy.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

cat >sum.c <<'END'
#include <stdio.h>
#include <stdlib.h>
enum { N = 50001 };
static int a[N], b[N], calls;
int c[N], d[N];
__attribute__((noinline)) void sum(int *restrict to, const int *x, const int *y, long n)
{
    for (long i = 0; i < n; i++)
        to[i] = x[i] + y[i];
    calls++;
}
int main(int argc, char **argv)
{
    int *volatile all[] = {a, b, c, d, calloc(N, sizeof(int))}, placed = 0;
    a[N - 1] = b[N - 1] = d[N - 1] = argc;
    sum(c, a, b, N - 1 + argc);
    sum(all[4], c, d, N - 1 + argc);
    for (int i = 0; i < 5; i++)
        placed += (size_t)all[i] % 8192 == 0;
    printf("%d %d %s\n", all[4][N - 1], calls, placed == 5 ? "placed" : "stock");
}
END

# gives TEXT PIM-CC-OPTION...
gives() {
    pim-cc -O2 --pim-offload=always "${@:2}" sum.c -o program
    prints "3 2 $1" ./program
}

gives stock --pim-placement=off
gives stock --pim-policy=primo
gives placed --pim-policy=primo --pim-placement=auto
! command -v clang >/dev/null || PIM_CC=clang gives placed -g

cc -O2 sum.c -o expected
gives stock --pim-offload=off
equal "$(nm -n program)" "$(nm -n expected)"
gives stock --pim-exclude=sum,main
equal "$(nm -n program)" "$(nm -n expected)"
rejects --pim-placement pim-cc --pim-placement=yes -c sum.c

# The figures depend on neither the path nor the environment.
gives placed --pim-profile
mkdir a-much-longer-directory-name
cp program a-much-longer-directory-name
exits 0 pim-sim --json=near.json ./program
PADDING=$(seq 999) exits 0 pim-sim --json=far.json a-much-longer-directory-name/program
equal "$(json near.json .time_ns)" "$(json far.json .time_ns)"
