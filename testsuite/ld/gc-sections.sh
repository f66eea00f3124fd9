#!/bin/bash
# Collecting sections drops a dead function's records, and keeps the live ones and the note.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel live
kernel dead
host live
cat live.s dead.s | pim-as - -o both.o
records() {
    size -A "$1" | awk '$1 == ".pim.text" { sum += $2 } END { print sum }'
}
for linker in $(linkers); do
    quietly pim-ld -fuse-ld="$linker" --gc-sections main.o both.o -o program
    prints '2 4 6 8' ./program
    equal "$(records program)" "$(records live.o)"
    equal "$(count_notes program)" 1
done
