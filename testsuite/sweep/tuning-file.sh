#!/bin/bash
# A tuning file changes the loop that it names and no other, or says why not.
# shellcheck source=testsuite/sweep/lib.sh
. "$(dirname "$0")/lib.sh"

cat >two.c <<'END'
void two(int *restrict a, int *restrict b, const int *c, long n)
{
    for (long i = 0; i < n; i++)
        a[i] = c[i] + 1;
    for (long i = 0; i < n; i++)
        b[i] = c[i] * 3;
}
END
gcc -O1 -S two.c
optimize=(pim-opt --offload=always --vector-size=512 --remarks two.s)
pim-opt --dump=tuning two.s 2>list >/dev/null
first=$(grep -o '^loop two.c two 1 [0-9a-f]*' list) second=$(grep -o '^loop two.c two 2 [0-9a-f]*' list)

# tuned STATUS LINE...
tuned() {
    printf '%s\n' "pim-tuning 1" "${@:2}" >t
    exits "$1" "${optimize[@]}" --tuning=t
}
tuned 0 "$first offload=off" "$second vector-size=1024 # a note"
equal "$(grep -o 'left alone\|at [0-9]* bytes' err | xargs)" "left alone at 1024 bytes"
lacks err warning

# With one loop's VPUs off, its code is what --vpu=off makes and the other's is as it was.
first_loop() {
    sed '/^\.L3:/q' "$1"
}
second_loop() {
    sed '1,/^\.L3:/d' "$1" | grep PIM_
}
"${optimize[@]}" -o plain.s 2>err
"${optimize[@]}" -o off.s --vpu=off 2>err
tuned 0 "$second vpu=off"
equal "$(first_loop out)" "$(first_loop plain.s)"
equal "$(second_loop out)" "$(second_loop off.s)"
[ "$(second_loop out)" != "$(second_loop plain.s)" ] || fail "--vpu=off made no difference"

# stale MESSAGE LINE
stale() {
    tuned 0 "" "$2"
    contains err "t:3:1: warning: this line is not used: $1"
    cmp out plain.s
}
stale "the code of loop 1 in two has changed" "${second/ 2 / 1 } offload=off"
stale "two has no loop 3" "${second/ 2 / 3 } offload=off"
stale "two.c has no loop in gone" "${first/ two / gone } offload=off"
stale "its loop is now in two.c" "${first/two.c/old.c} offload=off"
stale "rvu has no instructions" "$first vector-size=65536"
tuned 0 "loop other.c other 1 00000000 offload=off" "pim-tuning 1"
lacks err warning

# wrong MESSAGE LINE...
wrong() {
    tuned 1 "${@:2}"
    contains err "$1"
}
wrong "t:2:27: error: unroll takes" "$first unroll=0"
wrong "no option 'reassociate'" "$first reassociate=on"
wrong "expected OPTION=VALUE" "$first unroll"
wrong "set twice" "$first jam=1 jam=2"
wrong "in line 2 already" "$first" "$first"
wrong "expected 'loop FILE" "loop two.c two"
wrong "the loop's number" "${first/ 1 / one }"
wrong "the loop's code" "${first%?}"
wrong "not version '2'" "pim-tuning 2"
echo "$first" >t
rejects "starts with 'pim-tuning 1'" "${optimize[@]}" --tuning=t
rejects "starts with 'pim-tuning 1'" "${optimize[@]}" --tuning=/dev/null

printf '\xef\xbb\xbfpim-tuning\t1\r\n# é\r%s\toffload=off' "$first" >t
exits 0 "${optimize[@]}" --tuning=t
contains err "left alone"
