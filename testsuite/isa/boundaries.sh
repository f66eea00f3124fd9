#!/bin/bash
# Runs the boundary tests that pim-isagen makes from each description.
# shellcheck source=testsuite/isa/lib.sh
. "$(dirname "$0")/lib.sh"

for description in "$top_srcdir"/isa-spec/*.isa "$sketches"/*.isa; do
    pim-isagen --emit=tests -o cases "$description"
    sed -n 's/^accept //p' cases >good
    sed -n 's/^reject //p' cases >bad
    [ -s good ] || fail "$description has nothing to accept"
    isa=$description
    [ "$isa" != "$rvu" ] || isa=rvu

    # An empty bundle has several spellings, and prints as the first.
    sed -E 's/^(nop\..|repeat 1)$/nop/' good >expected
    probe --isa="$isa" good | cut -f2 | diff expected -

    exits 1 probe --isa="$isa" bad
    equal "$(cat out)" ""
    equal "$(grep -cE 'error: (.* is (out of range|misaligned)|there is no register .*): ' err)" "$(wc -l <bad)"
done
