# shellcheck shell=bash
# Small objects for the tests of pim-ld and pim-objdump.

# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# The linkers that are installed.
linkers() {
    local linker
    for linker in bfd gold lld; do
        ! command -v "ld.$linker" >/dev/null || echo "$linker"
    done
}

# kernel NAME [PIM-AS-OPTION]...: NAME.o, whose function NAME doubles four ints.
kernel() {
    cat >"$1.s" <<END
.intel_syntax noprefix
.section .text.$1,"ax",@progbits
.globl $1
.type $1,@function
$1:
    PIM_16B_LOAD_DWORD V_0_R128b_0, [rdi]
    PIM_16B_VADD_DWORD V_0_R128b_0, V_0_R128b_0, V_0_R128b_0
    PIM_16B_STORE_DWORD [rdi], V_0_R128b_0
    ret
.size $1,.-$1
END
    pim-as "${@:2}" "$1.s" -o "$1.o"
}

# host NAME...: main.o, which passes 1 2 3 4 to each function in turn and prints the result.
host() {
    {
        echo 'int printf(const char *, ...);'
        printf 'void %s(int *);\n' "$@"
        echo 'int main(void) { int v[] = {1, 2, 3, 4};'
        printf '%s(v);\n' "$@"
        printf '%s\n' 'printf("%d %d %d %d\n", v[0], v[1], v[2], v[3]); }'
    } >main.c
    cc -c main.c
}

# prints TEXT PROGRAM: with no environment, it prints TEXT and nothing else.
prints() {
    equal "$(env -i "$2" 2>&1)" "$1"
}

# quietly COMMAND...: it succeeds without a word.
quietly() {
    exits 0 "$@"
    equal "$(cat out err)" ""
}

# noted NAME VERSION REVISION VPU-BYTES ISA: NAME.o, with an empty function and that note.
noted() {
    as -o "$1.o" <<END
.globl $1
$1: ret
.section .note.pim,"a",@note
.balign 4
.long 4, 2f - 1f, 1
.asciz "PIM"
1: .long $2, $3, $4
.asciz "$5"
2: .balign 4
.section .note.GNU-stack,"",@progbits
END
}

count_notes() {
    readelf -nW "$1" | grep -c '^ *PIM ' || true
}

# pim_lines PIM-OBJDUMP-ARGUMENT...: the PIM instructions that it shows, and nothing else.
pim_lines() {
    pim-objdump -d --no-show-raw-insn "$@" | cut -sf2 | grep -E '^(PIM_|\.long|\.byte)' || true
}

# source_lines FILE...: the PIM instructions that are written there.
source_lines() {
    sed -n 's/^ *PIM_/PIM_/p' "$@"
}
