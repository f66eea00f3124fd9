#!/bin/bash
# A site whose word does not decode prints as data, and the listing goes on.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/../ld/common.sh"

kernel one
offset=$(pim-objdump -h one.o | awk '$2 == ".pim.text" { print $6 }')
printf '\377' | dd of=one.o bs=1 seek=$((0x$offset + 4)) conv=notrunc status=none
pim_lines one.o >listed
equal "$(head -1 listed | cut -d' ' -f1)" .long
equal "$(tail -n +2 listed)" "$(source_lines one.s | tail -n +2)"
