#!/bin/bash
# -g gives the source's lines, in gdb too, and names no temporary file.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"
need_program gdb

check() {
    pim-cc "${lifting[@]}" -g main.c add.c -o program
    adds_on_pim ./program
    gdb -nx -batch -ex 'break add' -ex run -ex bt -ex 'print n' -ex delete -ex continue \
        ./program >log 2>&1
    contains log "in main () at main.c:7"
    contains log "= 5000"
    contains log "exited normally"
    pim-objdump -dl --disassemble=add program | grep 'add.c:\|PIM_' | grep -m1 -B1 PIM_ >place || true
    grep -q 'add.c:[2-5]' place || fail "no line for the PIM code: $(cat place)"
    pim-cc "${lifting[@]}" -g main.c add.c -o again
    cmp program again
}
under_each_compiler check
