#!/bin/bash
# Every tool answers --help and --version, and notices a full disk.

# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

for path in "$(dirname "$(command -v pim-objdump)")"/pim-*; do
    tool=${path##*/}
    exits 0 "$tool" --help
    contains out "Usage: $tool "
    contains out @FILE
    exits 0 "$tool" --version
    contains out "$tool (pimutils) "
    ! "$tool" --help >/dev/full 2>err || fail "$tool ignores a full disk"
    contains err 'cannot write to standard output: No space left on device'
done
