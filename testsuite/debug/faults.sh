#!/bin/bash
# A fault's backtrace starts at its PIM line: with libpimsim stripped or static, and from a core.
# shellcheck source=testsuite/debug/lib.sh disable=SC2016
. "$(dirname "$0")/lib.sh"

need_gdb
make_scale
pim-ld -shared scale.o -o libscale.so
pim-ld main.o -L. -lscale -Wl,-rpath,"$PWD" -o shared
pim-ld -static --gc-sections main.o scale.o -o static
strip "$(ldd libscale.so | awk '/libpimsim/ { print $3 }')" -o libpimsim.so.0

inspect='echo backtrace:\n
backtrace
pim print V_4_R8192b_2[255]
pim disassemble'

is_at_fault() {
    sed -n '/^backtrace:/,$ { /^#/p }' log | head -1 >top
    contains top "in scale () at "
    shows '^backtrace:' '^#.* in scale \(\) at .*scale.s:6$' '^#.* in main .*:9$' '= 765$' \
        '^=> 0x\w+:\sPIM_1024B_STORE_DWORD \[rdi\]'
}

debug ./shared <<EOF
set environment LD_PRELOAD $PWD/libpimsim.so.0
set startup-with-shell off
run
print \$rdi
$inspect
EOF
shows SIGSEGV '^6\s.*STORE' '= 4096$'
lacks log sim/runtime
is_at_fault

debug ./static <<<$'run\ngenerate-core-file core'
debug ./static core <<<"$inspect"
is_at_fault
