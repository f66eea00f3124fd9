# shellcheck shell=bash
# Runs a page of the manual. Its `sh` blocks run in one shell, and a `text` block is all that
# the block before it prints, on both streams. A `text figures` block depends on the compiler's
# code, so it is compared only under the compiler that the manual names.
# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

has_manuals_compiler() {
    [ "$(${PIM_CC:-cc} -dumpfullversion 2>/dev/null)" = 12.2.0 ]
}

# A figure may be 2% off, since the C library has a say in where arrays lie.
same_figures() {
    awk '
        function number(word) { return word ~ /^[0-9]+(\.[0-9]+)?[;,%]*$/ }
        function near(a, b) { return number(a) && number(b) && (a - b) ^ 2 <= (0.02 * a) ^ 2 }
        NR == FNR { shown[++lines] = $0; next }
        split(shown[FNR], words) != NF { differs = 1 }
        { for (i = 1; i <= NF; i++) if ($i != words[i] && !near(words[i], $i)) differs = 1 }
        END { exit differs || NR != 2 * lines }' "$1" "$2"
}

# run_page FILE: in the current directory.
run_page() {
    local blocks shown printed
    blocks=$(mktemp -d -p "$scratch")
    (cd "$blocks" && awk '
        /^```sh$/ { file = "script"; print "exec >\"$1/" (++n) ".printed\" 2>&1" >file; next }
        /^```text$/ { file = n ".text"; next }
        /^```text figures$/ { file = n ".figures"; next }
        /^```/ { file = ""; next }
        file { print >file }') <"$1"
    bash -eo pipefail "$blocks/script" "$blocks" ||
        fail "a command of $1 failed:"$'\n'"$(cat "$blocks"/*.printed)"

    for shown in "$blocks"/*.[tf]*; do
        [ -f "$shown" ] || fail "$1 shows no output"
        printed=${shown%.*}.printed
        case $shown in
        *.text) cmp -s "$shown" "$printed" ;;
        *) [ -s "$printed" ] && { ! has_manuals_compiler || same_figures "$shown" "$printed"; } ;;
        esac || fail "$1 shows other output than it gets:"$'\n'"$(diff "$shown" "$printed")"
    done
}
