#!/bin/bash
# Calls that leave probed code are counted by name, and the known ones take time.
# shellcheck source=testsuite/probe/lib.sh
. "$(dirname "$0")/lib.sh"

make_spin
cat >calls.c <<'EOF'
#include <math.h>
#include <stdlib.h>
#include <string.h>
#define SEPARATE __attribute__((noipa))
void spin(long n);
static char from[1 << 20], to[1 << 20];
static int compare(const void *left, const void *right) { return *(char *)left - *(char *)right; }
SEPARATE void copy(size_t bytes) { memcpy(to, from, bytes); }
SEPARATE void fill(size_t bytes) { memset(to + (1 << 19), 0, bytes); }
SEPARATE double waves(double x) { return sinf(x) + exp(x); }
int main(int argc, char **argv)
{
    int (*volatile unprobed)(int) = abs;
    void (*volatile probed)(long) = spin;
    copy(1 << 18);
    fill(1 << 16);
    for (int i = 0; i < 3; i++) {
        waves(i);
        spin(1);
        probed(unprobed(-1));
    }
    qsort(to, 9, 1, compare);
    return 0;
}
EOF
for options in -fplt -fno-plt; do
    probe main -fno-builtin $options <calls.c
    pim-ld main.o spin.o -lm -o prog
    equal "$(counts '.host | [.charged_calls, .uncharged_calls]' ./prog)" "[8,4]"
    equal "$(jq -c '[.host.callees[] | select(.name) | "\(.name) \(.calls)"] | sort' report.json)" \
        '["exp 3","memcpy 1","memset 1","qsort 1","sinf 3"]'
done
equal "$(counts '.host.bytes_read / 262144 | floor >= 1' --region=copy ./prog)" true
equal "$(json report.json '.time_ns > 262144 / 320')" true
equal "$(counts '[.host.charged_calls, .time_ns > 65536 / 320]' --region=fill ./prog)" "[1,true]"
equal "$(counts '[.host.charged_calls, .time_ns > 6 * 5]' --region=waves ./prog)" "[6,true]"
