# shellcheck shell=bash
# Sourced by the tests of sweeps and tuning. The program adds arrays of the length that
# its argument gives, and notes each of its runs in the file "runs".
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../driver/lib.sh"

cat >harness.c <<'END'
#include "add.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static int a[20000], b[20000];
int main(int argc, char **argv)
{
    const long n = argc > 1 ? atol(argv[1]) : 20000;
    FILE *runs = fopen("runs", "a");
    fprintf(runs, "%ld\n", n);
    const int is_third_run = ftell(runs) > 12;
    fclose(runs);
    while (n == 13 && access("hold", F_OK) == 0)
        usleep(10000);
    if (n == 9 && access("crowded", F_OK) == 0)
        raise(SIGKILL);
    b[0] = 21;
    if (n)
        add(a, b, b, n);
    printf("%s: %d %d\n", argv[0], a[0], n == 7 ? getpid() : n == 19999 && is_third_run);
    return 0;
}
END
cc -O1 -c harness.c
: >runs

# --strict, because one compilation is quicker than three.
# shellcheck disable=SC2034
program=(--strict --region=add -- -O1 add.c harness.o)

# ran COUNT: that many runs have begun since the last call.
ran() {
    [ "$(wc -l <runs)" = "$1" ] || fail "$(wc -l <runs) runs, not $1"
    : >runs
}

statuses() {
    json "$1" '[.points[].status] | join(" ")'
}
