#!/bin/bash
# PIM_CC names the compiler, with arguments of its own.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel one
host one
PIM_CC='cc -no-pie' quietly pim-ld main.o one.o
readelf -h a.out >header
contains header 'EXEC ('
PIM_CC=no-such-cc rejects "cannot run 'no-such-cc'" pim-ld main.o one.o
PIM_CC=pim-ld rejects 'has run pim-ld again' pim-ld main.o one.o

need_program clang
for mode in -pie -static; do
    PIM_CC=clang quietly pim-ld "$mode" main.o one.o
    prints '2 4 6 8' ./a.out
done
