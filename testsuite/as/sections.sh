#!/bin/bash
# Records live and die with their function's section or group.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

cat >in.s <<'END'
.section .text.main,"ax"
.globl main
main: PIM_FENCE
.pushsection .text.unused,"ax"
PIM_8B_LOAD_QWORD V_0_R64b_0, [undefined]
.popsection
PIM_FENCE
.section .rodata
.previous
PIM_FENCE
call shared
xor eax, eax
ret
END
cat >shared.s <<'END'
.macro function name
.section .text.\name,"axG",@progbits,\name,comdat
.weak \name
\name: PIM_8B_LOAD_QWORD V_0_R64b_0, [.L\name]
.L\name: ret
.endm
function shared
function spare
END
pim-as in.s -o in.o
pim-as shared.s -o shared.o
equal "$(objdump -h in.o | grep -c ' \.pim\.text')" 2
equal "$(readelf -g shared.o | grep -c ' \.pim\.text')" 2

entry_stub
for linker in bfd gold lld; do
    command -v ld.$linker >/dev/null || continue
    cc -fuse-ld=$linker -Wl,--gc-sections in.o shared.o shared.o stub.o -o program
    ./program
    equal "$(size -A program | awk '$1 == ".pim.text" { print $2 }')" $((4 * 24))
done

refuses 'x86-64' --x32 <<<PIM_FENCE
refuses '64-bit mode' --32 <<<PIM_FENCE
refuses .bss <<<'.bss; PIM_FENCE'
equal "$(grep -c error: err)" 1
