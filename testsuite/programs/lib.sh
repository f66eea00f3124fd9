# shellcheck shell=bash
# Ordinary programs, whose builds by cc and by pim-cc must behave alike.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../sim/lib.sh"

flags=(-O2 -fexceptions -pthread -I"$top_srcdir/testsuite/programs" main.c)

# build: makes plain and prog from the C on standard input.
build() {
    { echo '#include "work.h"'; cat; } >main.c
    cc "${flags[@]}" -o plain
    pim-cc --pim-offload=always --pim-profile "${flags[@]}" -o prog
}

# alike CASE [OPTION]...: by itself and under pim-sim. The pipe waits for children.
alike() {
    local run=(timeout 60 setsid -w) want
    want=$("${run[@]}" ./plain "$1" 2>&1)
    equal "${want: -4}" "done"
    equal "$("${run[@]}" ./prog "$1" 2>&1)" "$want"
    rm -f report.json
    equal "$("${run[@]}" pim-sim --report=/dev/null --json=report.json "${@:2}" ./prog "$1" 2>&1)" "$want"
    equal "$(json report.json '.exit_status == 0 and .pim.instructions > 0')" true
}
