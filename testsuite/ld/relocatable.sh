#!/bin/bash
# -r makes an object with one note and no simulator, which links again.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel one
kernel two
kernel spare
host one two
for linker in $(linkers); do
    quietly pim-ld -fuse-ld="$linker" -r one.o two.o spare.o -o all.o
    equal "$(count_notes all.o)" 1
    nm all.o >symbols
    contains symbols 'U __pim_issue'
    equal "$(pim_lines all.o)" "$(source_lines one.s two.s spare.s)"
    quietly pim-ld -fuse-ld="$linker" --gc-sections main.o all.o -o program
    prints '4 8 12 16' ./program
done
