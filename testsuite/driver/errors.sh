#!/bin/bash
# An error names the user's file, and leaves no output.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

echo 'int f(void) { return missing; }' >bad.c
echo 'int f(void) { int unused; return 0; }' >warns.c
printf 'void f(void)\n{\n    __asm__("no_such_instruction");\n}\n' >inline.c
printf 'nop\nPIM_256B_VADD_DWORD VR0, VR1\n' | tee bad.s >bad.S

# fails MESSAGE ARGUMENT...
fails() {
    touch output
    TMPDIR=$PWD/temporary rejects "$1" pim-cc "${@:2}" -o output
    lacks err "$PWD/temporary"
    absent output
}

check() {
    mkdir temporary
    fails bad.c:1: -c bad.c
    fails bad.c:1: main.c bad.c
    fails warns.c:1: -Wall -Werror -c warns.c
    fails inline.c -c inline.c
    fails bad.s:2: -c bad.s
    fails bad.S:2: -c bad.S
    fails nowhere.c -c nowhere.c
    fails main.c main.c
    rmdir temporary
}
under_each_compiler check

rejects "did you mean '--pim-offload'" pim-cc --pim-ofload=off -c add.c
rejects "takes auto|always|off" pim-cc --pim-offload=never -c add.c main.c
equal "$(wc -l <err)" 1
rejects "several files" pim-cc -c add.c main.c -o both.o
rejects "overwrite the input" pim-cc add.c -o add.c
contains add.c "void add"
rejects x86-64 pim-cc -m32 -c add.c
PIM_CC=no-such-compiler rejects "cannot run 'no-such-compiler'" pim-cc -c add.c
PIM_CC=pim-cc rejects "pim-cc itself" pim-cc -c add.c
