#!/bin/bash
# The stack is not executable, even with an input that lacks the stack note.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel one
host one
echo data >blob
objcopy -I binary -O elf64-x86-64 blob blob.o
ar qcs libblob.a blob.o
stack_flags() {
    readelf -lW program | awk '$1 == "GNU_STACK" { print $7 }'
}
for linker in $(linkers); do
    for extra in '' blob.o '-u _binary_blob_start libblob.a'; do
        # shellcheck disable=SC2086
        quietly pim-ld -fuse-ld="$linker" --fatal-warnings main.o one.o $extra -o program
        equal "$(stack_flags)" RW
    done
done

echo '.section .note.GNU-stack,"x",@progbits' | as -o asks.o
exits 0 pim-ld main.o one.o asks.o -o program
contains err "warning: 'asks.o' asks for an executable stack"
equal "$(stack_flags)" RW
quietly pim-ld -z execstack main.o one.o asks.o -o program
equal "$(stack_flags)" RWE
