#!/bin/bash
# The tutorial on adding an instruction runs as shown. `make installcheck` runs this too.
# shellcheck source=testsuite/manual/lib.sh
. "$(dirname "$0")/lib.sh"

run_page "$top_srcdir/doc/tutorial.md"
[ "$(wc -l <sat.isa)" -le 3 ] || fail "the description takes more than three lines"
