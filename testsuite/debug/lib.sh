# shellcheck shell=bash
# What the tests of debugging share.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../sim/lib.sh"

need_gdb() {
    need_program gdb
    gdb -nx -batch -ex 'python import gdb' -ex run /bin/true >probe 2>&1 || true
    grep -q 'exited normally' probe || skip "gdb cannot run programs"
    ! grep -qi 'python' probe || skip "gdb has no Python"
}
