#!/bin/bash
# The report says whether the host was modelled, and which calls left probed code.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

vector_sum plain 10
equal "$(counts .host ./plain)" '{"modelled":false,"instructions":0}'
contains err 'The host was not modelled'

cc -O2 -fno-builtin -S -x c - -o main.s <<'END'
#include <string.h>
#include <unistd.h>
static char from[4096], to[4096];
int main(void)
{
    for (int i = 0; i < 7; i++)
        memcpy(to, from, sizeof to);
    for (int i = 0; i < 3; i++)
        getpid();
    return 0;
}
END
pim-as --profile main.s -o main.o
pim-ld main.o -o probed
equal "$(counts '.host | [.modelled, .charged_calls, .uncharged_calls]' ./probed)" '[true,7,3]'
equal "$(jq -c '[.host.callees[][]]' report.json)" '["memcpy",7,true,"getpid",3,false]'
matches err '^  calls left probed code +10 +7 charged \(memcpy\); 3 took no time \(getpid\)$'
lacks err 'not modelled'
