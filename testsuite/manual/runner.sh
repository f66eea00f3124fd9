#!/bin/bash
# A page fails its test if a command fails, or if the output that it shows is wrong.
# shellcheck source=testsuite/manual/lib.sh
. "$(dirname "$0")/lib.sh"

# passes COMMAND KIND SHOWN
passes() {
    printf '%s\n' '```sh' "$1" '```' '```'"$2" "$3" '```' >page.md
    (run_page page.md) 2>/dev/null
}

passes 'echo 1; echo 2 >&2' text $'1\n2' || fail "a true page fails"
! passes 'echo 100' text 101 || fail "wrong text passes"
! passes 'false | cat; echo 1' text 1 || fail "a failed command passes"
! passes true 'text figures' '1 ms' || fail "missing figures pass"

echo 'time 100.0 ms' >shown
same_figures shown <(echo 'time   101.5 ms')
for other in 'time 103.0 ms' 'time 100.0 us' 'time 100.0' $'time 100.0 ms\n'; do
    ! same_figures shown <(echo "$other") || fail "'$other' passes"
done
