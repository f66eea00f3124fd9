#!/bin/bash
# -Map shows where the PIM sections went, under the output's own name.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel one
host one
for linker in $(linkers); do
    quietly pim-ld -fuse-ld="$linker" -Map "$linker.map" main.o one.o -o program
    contains "$linker.map" .pim.text
    contains "$linker.map" one.o
done
quietly pim-ld -Map=joined.map main.o one.o -o program
contains joined.map 'OUTPUT(program '

exits 0 pim-ld -M main.o one.o -o program
contains out .pim.text
equal "$(grep -cx one.o out)" 0
