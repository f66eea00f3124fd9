# shellcheck shell=bash
# What the scripts in this folder share.

# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

export rvu=$top_srcdir/isa-spec/rvu.isa sketches=$top_srcdir/testsuite/isa/sketches

probe() {
    "${top_builddir:?}/testsuite/isa/probe" "$@"
}
