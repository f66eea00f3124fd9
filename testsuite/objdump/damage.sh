#!/bin/bash
# No damage to one byte of an object makes it crash.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/../ld/common.sh"

kernel one -g
size=$(stat -c %s one.o)
files=()
RANDOM=1
for ((i = 0; i < 200; i++)); do
    cp one.o $i.o
    printf -v byte '\\%03o' $((RANDOM % 256))
    place=$((RANDOM % size))
    printf %b "$byte" | dd of=$i.o bs=1 seek=$place conv=notrunc status=none
    files+=("$i.o")
done
# libbfd itself leaks on some damaged files.
ASAN_OPTIONS+=:detect_leaks=0:allocator_may_return_null=1
exits 1 pim-objdump -fhtrsdlS "${files[@]}" one.o
tail -20 out >last
contains last PIM_16B_STORE_DWORD
