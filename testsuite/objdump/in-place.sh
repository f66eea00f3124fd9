#!/bin/bash
# PIM instructions stand where they were written, in every kind of file.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/../ld/common.sh"

kernel one
host one
pim-objdump -d --no-show-raw-insn one.o | cut -sf2 >listed
equal "$(cat listed)" "$(source_lines one.s && echo ret)"

ar qcs libplain.a main.o one.o
ar qcsT libthin.a main.o one.o
for file in libplain.a libthin.a -; do
    equal "$(pim_lines $file <one.o)" "$(source_lines one.s)"
done
for linker in $(linkers); do
    for mode in -pie -shared; do
        pim-ld -fuse-ld="$linker" $mode main.o one.o -o linked
        equal "$(pim_lines linked)" "$(source_lines one.s)"
        strip linked
        equal "$(pim_lines linked)" "$(source_lines one.s)"
    done
done
pim-ld -static main.o one.o
equal "$(pim_lines --disassemble=one)" "$(source_lines one.s)"
