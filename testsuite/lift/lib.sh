# shellcheck shell=bash
# Sourced by the tests of lifting. Each builds a file of functions twice, as it is
# and as pim-opt rewrites it, and driver.c runs both. A function's name ends in the
# kind of its data, as in add_f32. One that starts with "host_" may stay on the host.
# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

cc -O2 -c "$top_srcdir/testsuite/lift/driver.c" -o driver.o

# twins FILE.s OPTION...: the two builds agree, and every function runs PIM
# instructions. The remarks are left in the file remarks.
twins() {
    local names name idle
    names=$(sed -nE 's/^(\w+_(i32|i64|f32|f64|bits|ps|pd)):.*/\1/p' "$1")
    [ -n "$names" ] || fail "$1 has no functions"
    for name in $names; do
        printf '.pushsection .rodata\n1: .string "%s"\n.popsection\n.quad 1b, %s\n' "$name" "$name"
    done | cat <(printf '.data\n.globl functions\nfunctions:\n') - <(echo .quad 0) >table.s
    as --noexecstack table.s -o table.o
    as --noexecstack "$1" -o native.o
    cc driver.o table.o native.o -lm -o native
    ./native >want

    exits 0 pim-opt --offload=always --remarks "$@" -o lifted.s
    mv err remarks
    lacks remarks warning
    pim-as lifted.s -o lifted.o
    pim-ld driver.o table.o lifted.o -lm -o lifted
    pim-sim --functional --json=report.json ./lifted >got 2>err || true
    cmp -s want got || fail "$* differs:"$'\n'"$(diff want got | awk '/^</ && !seen[$2]++' | head -40)"
    json report.json '.functions[] | select(.pim_instructions > 0).name' >busy || true
    idle=$(grep -v ^host_ <<<"$names" | grep -vxFf busy || true)
    [ -z "$idle" ] || fail "$* left on the host: $idle"$'\n'"$(grep -wF "$idle" remarks)"
}

# compiled FILE.c 'COMPILER FLAG...' OPTION...: twins of what that compiler makes.
compiled() {
    local command
    read -ra command <<<"$2"
    [[ $2 != clang* ]] || command+=(-fno-addrsig)
    echo "$2 ${*:3}"
    "${command[@]}" -S "$1" -o compiled.s
    twins compiled.s "${@:3}"
}

# scalar FILE.c OPTION...: scalar loops from both compilers, one in each syntax.
scalar() {
    need_program clang
    compiled "$1" "gcc -O2 -fno-tree-vectorize -fno-tree-loop-distribute-patterns" "${@:2}"
    compiled "$1" "clang -O2 -fno-vectorize -fno-unroll-loops -fno-builtin-memset -masm=intel" "${@:2}"
}

# define NAME <BODY: prints a function in Intel syntax.
define() {
    printf '.intel_syntax noprefix\n.text\n.globl %s\n.type %s, @function\n%s:\n' "$1" "$1" "$1"
    cat
    printf '.size %s, .-%s\n' "$1" "$1"
}
