#!/bin/bash
# .s and .S files may use virtual registers, and keep their line numbers.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

cat >"by hand.S" <<'END'
#define BYTES 4096
    .intel_syntax noprefix
    .globl add
    .type add, @function
add:
    PIM_4096B_LOAD_DWORD VR0, [rsi+3*BYTES]
    PIM_4096B_LOAD_DWORD VR1, [rdx+3*BYTES]
    PIM_4096B_VADD_DWORD VR2, VR0, VR1
    PIM_4096B_STORE_DWORD [rdi+3*BYTES], VR2
    ret
    .size add, .-add
END
sed '1s/.*/.include "bytes.inc"/;2s/.*//' "by hand.S" >plain.s
mkdir include
echo 'BYTES = PAGE' >include/bytes.inc
cc -c main.c

# works SOURCE OPTION...
works() {
    pim-cc -g -Werror main.o "$@" -o program
    adds_on_pim ./program
    objdump -dl --disassemble=add program | grep -B1 -w ret >place
    contains place "/$1:10"
}

check() {
    works "by hand.S"
    works plain.s -Iinclude -Wa,--defsym,PAGE=4096
}
under_each_compiler check
