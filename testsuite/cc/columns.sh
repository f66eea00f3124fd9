#!/bin/bash
# Random nests that go down the columns of a table give the native build's results,
# however their inner loops are scheduled. For a longer run, or to repeat a failure:
#
#     columns.sh FIRST-BATCH BATCHES
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
need_program clang

first=${1:-0} batches=${2:-5} size=10
here=$top_srcdir/testsuite/cc
compilers=("gcc -O2" "clang -O2 -masm=intel" "gcc -O1")
options=("" "--pim-set=vaults=4" "--pim-unroll=3 --pim-vector-size=64" "--pim-set=vpu.registers=4"
    "--pim-pipeline=off --pim-vector-size=256" "--pim-set=vpu.registers=16 --pim-vector-size=32"
    "--pim-pipeline=off --pim-unroll=1")

# roll N: sets r to a number below N.
roll() {
    r=$((((state = (state * 1103515245 + 12345) % 2147483648) >> 8) % $1))
}

# Each of these adds its text to code.
element() { # TABLE
    roll 5
    used[$1]=$((used[$1] | 1 << r))
    code+="${tables[$1]}[(i + $r) * pitch + j]"
}

value() { # DEPTH
    local operators=(+ - '*' +) leaves=(x y z 'scalars[i]' 'scalars[i]' 3 first '(T)(int)i')
    roll $(($1 ? 14 : 6))
    case $r in
    0) element 0 ;;
    1 | 2) element 1 ;;
    3) code+='window[i + j]' ;;
    4 | 5) roll 8 && code+=${leaves[r]} ;;
    6) code+='pick(' && value 0 && code+=', ' && value 0 && code+=', ' && value $(($1 - 1)) && code+=')' ;;
    *) code+='(' && value $(($1 - 1)) && roll 4 && code+=" ${operators[r]} " && value $(($1 - 1)) && code+=')' ;;
    esac
}

statement() {
    roll 7
    case $r in
    0 | 1) code+='x += ' && value 2 ;;
    2) code+='z = y; y = ' && value 1 ;;
    3) code+='{ const T old = x; x = y; y = old - ' && value 1 && code+='; }' ;;
    *) code+="a[(i + $stored) * pitch + j] = " && value 2 && used[0]=$((used[0] | 1 << stored)) ;;
    esac
    code+=$';\n'
}

inner_loop() {
    code+=$'for (long i = 0; i < rows; i++) {\n'
    roll 3
    for ((left = r; left >= 0; left--)); do statement; done
    code+=$'}\n'
}

write_programs() {
    local types=(float double uint32_t uint64_t) tables=(a b) table='' number type used stored
    echo '#include "columns.h"'
    echo '#define pick(a, b, c) ({ const T a_ = a, b_ = b, c_ = c; a_ < b_ ? c_ : a_; })'
    for ((number = 0; number < size; number++)); do
        roll 4 && type=${types[r]} && roll 5 && stored=$r
        used=(0 0) code=''
        inner_loop
        roll 4
        ((r > 0)) || inner_loop
        echo "$type bias${number}[] = {7, 3};
        static void run$number(void *p, void *q, void *e, void *s, void *w, long n, long rows, long pitch) {
            typedef $type T;
            T *a = p, *b = q, *edge = e, *scalars = s, *window = w;
            for (long j = 0; j < n; j++) {
                T first = edge[j], x = bias${number}[0] - bias${number}[1], y = first, z = 2;
                $code
                edge[j] = x + y - z;
            }
        }"
        table+="{run$number, sizeof($type), ($type)0.5 > 0, {${used[0]}, ${used[1]}}},"
    done
    echo "const struct program programs[] = {$table {0}};"
}

cc -O2 -D_GNU_SOURCE -c "$here/columns-harness.c" -o harness.o
offloaded=0
for ((batch = first; batch < first + batches; batch++)); do
    read -r PIM_CC flags <<<"${compilers[batch % ${#compilers[@]}]}"
    read -ra flags <<<"$flags -ffp-contract=off -fno-unroll-loops -fno-tree-vectorize -w"
    read -ra own <<<"--pim-offload=always ${options[batch % ${#options[@]}]}"
    export PIM_CC
    state=$((batch + 1))
    write_programs >programs.c
    "$PIM_CC" "${flags[@]}" -I"$here" programs.c harness.o -o native
    pim-cc "${flags[@]}" "${own[@]}" -I"$here" programs.c harness.o -o offloaded
    ./native >want
    pim-sim --functional --set=vpu.registers=16 --json=report.json ./offloaded >got 2>err || true
    cmp -s want got || fail "batch $batch ($PIM_CC ${flags[*]} ${own[*]}) differs: $(diff want got)"
    offloaded=$((offloaded + $(json report.json '[.functions[] | select(.pim_instructions > 0)] | length')))
done
echo "$((batches * size)) programs, $offloaded with PIM instructions"
((2 * offloaded >= batches * size)) || fail "too few programs ran on the PIM"
