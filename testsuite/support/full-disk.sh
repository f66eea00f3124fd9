#!/bin/bash
# A listing that cannot be written is a failure, however long it is.

# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

for count in 1 20000; do
    echo ".fill $count, 1, 0x90" | as -o a.out
    status=0
    pim-objdump -d >/dev/full 2>err || status=$?
    equal $status 1
    contains err 'cannot write to standard output: No space left on device'
done
