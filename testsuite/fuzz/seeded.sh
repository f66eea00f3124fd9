#!/bin/bash
# Every fuzz target on its seeds, and on the same damaged copies of them each time.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/fuzz/seeds.sh
. "$top_srcdir/testsuite/fuzz/seeds.sh"
make_seeds

# survives TARGET ROUNDS
survives() {
    timeout 300 "${top_builddir:?}/testsuite/fuzz/$1" "$2" "seeds/$1"/* >tally ||
        fail "$1 failed on this input:"$'\n'"$(base64 fuzz-input)"
    echo "$1 $(cat tally)"
    # Seeds that no longer get past the first check would test nothing.
    local good_seeds seeds good_copies
    read -r _ good_seeds _ seeds _ _ good_copies _ <tally
    ((2 * good_seeds >= seeds && good_copies > 0 && good_copies < $2)) || fail "$1 has gone stale"
}
survives description 300
survives instruction 5000
survives source 500
survives assembly 60
survives object 500
survives link 500
survives replay 500
survives report 300
