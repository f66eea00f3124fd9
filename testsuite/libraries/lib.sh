# shellcheck shell=bash
# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# The first example in the manual.
manual_example() {
    awk '/^```c$/ { inside = 1; next } /^```$/ { exit } inside' "$top_srcdir/doc/libraries.md"
}
