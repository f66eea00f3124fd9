# shellcheck shell=bash
# Sourced by every test script. The test runs in an empty directory of its own,
# with the tools on PATH, and fails at the first command that does.

set -euo pipefail
export LC_ALL=C

# A sanitizer's finding must not pass for an expected failure.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1

top_srcdir=${top_srcdir:-$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)}
export LSAN_OPTIONS="suppressions='$top_srcdir/testsuite/leaks.supp':print_suppressions=0"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
export XDG_CACHE_HOME=$scratch/.cache
cd "$scratch"

fail() {
    echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

need_program() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

has_cpu() {
    grep -qw "$1" /proc/cpuinfo
}

need_cpu() {
    has_cpu "$1" || skip "this processor has no $1"
}

# exits STATUS COMMAND...: keeps the command's streams in the files out and err.
exits() {
    local want=$1 got=0
    shift
    "$@" >out 2>err || got=$?
    [ "$got" = "$want" ] || fail "'$*' exited with $got, not $want: $(cat err)"
}

# contains FILE TEXT, lacks FILE TEXT: plain text, not a pattern.
contains() {
    grep -qF -- "$2" "$1" || fail "$1 lacks '$2':"$'\n'"$(cat "$1")"
}

lacks() {
    [ -f "$1" ] || fail "there is no $1"
    ! grep -qF -- "$2" "$1" || fail "$1 has '$2':"$'\n'"$(cat "$1")"
}

equal() {
    [ "$1" = "$2" ] || fail "got '$1', not '$2'"
}

absent() {
    [ ! -e "$1" ] || fail "$1 exists"
}

# rejects MESSAGE COMMAND...: the command fails cleanly and says so.
rejects() {
    exits 1 "${@:2}"
    contains err "$1"
}

# json FILE FILTER: one value of a report.
json() {
    jq -er "$2" "$1"
}
