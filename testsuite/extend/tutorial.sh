#!/bin/bash
# The tutorial's sh blocks run, and print its text blocks. `make installcheck` runs this too.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

blocks() {
    awk -v kind="$1" '/^```/ { inside = substr($0, 4) == kind; next } inside' \
        "$top_srcdir/doc/tutorial.md"
}

blocks sh >commands
blocks text >expected
[ -s expected ] || fail "the tutorial shows no output"
bash -e commands >printed
diff expected printed
[ "$(wc -l <sat.isa)" -le 3 ] || fail "the description takes more than three lines"
