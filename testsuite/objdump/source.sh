#!/bin/bash
# -l and -S give each PIM instruction its own line of source.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/../ld/common.sh"

kernel one -g
host one
pim-ld main.o one.o
for file in one.o a.out; do
    pim-objdump -l --no-show-raw-insn --disassemble=one $file | grep -A1 'one.s:7$' >found
    contains found PIM_16B_VADD_DWORD
    pim-objdump -S --no-show-raw-insn --disassemble=one $file | grep -A1 '^    PIM_16B_VADD' >found
    contains found $':\tPIM_16B_VADD_DWORD'
done

mkdir moved
sed 's/$/\r/' one.s >moved/one.s
pim-objdump -S one.o >expected
rm one.s
pim-objdump -S -I moved one.o | diff expected -
