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

# found: the latest report's findings, as "LINE CAUSE REGISTER..." on a line each.
found() {
    jq -r '.findings[] | "\(.line) \(.cause) \(.registers | join(" "))"' report.json
}

# as_marked SOURCE: the findings are those that its comments of the form "#! CAUSE REGISTER..." give.
as_marked() {
    diff <(grep -n '#!' "$1" | sed 's/:.*#!//') <(found | sort -n) || fail "$(cat err)"
}

# Makes try.o, as the tests of launched kernels do.
make_try() {
    compile try -g -I"$top_srcdir/include" <"$top_srcdir/testsuite/launch/try.c"
}
