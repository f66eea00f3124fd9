#!/bin/bash
# Files that cannot run together are both named, and nothing is written.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel one
kernel narrow --set=vpu.bytes=128
noted newer 1 999 256 rvu
noted future 2 1 256 rvu
host one
widths="'narrow.o' assumes 128-byte VPUs for rvu, but 'one.o' assumes 256-byte ones"
rejects "$widths" pim-ld main.o one.o narrow.o
rejects "$widths" pim-ld -r one.o narrow.o
rejects "'newer.o' uses revision 999 of rvu, but 'one.o' uses revision" pim-ld main.o one.o newer.o
rejects "'future.o' is in PIM format version 2, but 'one.o' is in 1" pim-ld main.o one.o future.o
rejects "'one.o' assumes 256-byte VPUs, but the machine's have 128" \
    pim-ld --set=vpu.bytes=128 main.o one.o
absent a.out

host one narrow
ar qcs libplain.a narrow.o
ar qcsT libthin.a narrow.o
pim-ld -shared narrow.o -o libshared.so
for linker in $(linkers); do
    for library in plain thin; do
        rejects "lib$library.a(" pim-ld -fuse-ld="$linker" main.o one.o -L. -l$library
        contains err "narrow.o)' assumes 128-byte VPUs for rvu, but 'one.o'"
    done
    rejects "libshared.so' assumes 128-byte VPUs for rvu, but 'one.o'" \
        pim-ld -fuse-ld="$linker" main.o one.o -L. -lshared
    absent a.out
done
