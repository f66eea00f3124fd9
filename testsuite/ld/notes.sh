#!/bin/bash
# Each ISA gets one note, other notes stay readable, and a damaged note is named.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel one
kernel two
noted three 1 1 32 other
noted four 1 1 32 other
for linker in $(linkers); do
    quietly pim-ld -fuse-ld="$linker" --build-id -shared one.o three.o two.o four.o -o lib.so
    pim-objdump -f lib.so | grep '^PIM' >notes
    equal "$(wc -l <notes)" 2
    contains notes 'other revision 1, 32-byte VPUs'
    # Without section headers, readelf walks the segments as a loader does.
    printf '\0\0\0\0\0\0\0\0' | dd of=lib.so bs=1 seek=40 conv=notrunc status=none
    printf '\0\0\0\0' | dd of=lib.so bs=1 seek=60 conv=notrunc status=none
    exits 0 readelf -nW lib.so
    contains out 'Build ID'
    equal "$(count_notes lib.so)$(cat err)" 2
done

noted nameless 1 1 256 ''
rejects "'nameless.o' has a damaged .note.pim section" pim-ld -shared one.o nameless.o
