#!/bin/bash
# A bad file gets an error that names it, and the other files are still shown.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/../ld/common.sh"

kernel one
echo text >text
: >empty
head -c 200 one.o >short.o
ar qcs libmixed.a text one.o
for file in text empty short.o missing . libmixed.a; do
    rejects "cannot read '$file" pim-objdump -d $file one.o
    contains out PIM_16B_VADD_DWORD
done
rejects "'libmixed.a(text)'" pim-objdump -d libmixed.a

noted future 2 1 256 rvu
rejects "'future.o' is in PIM format version 2" pim-objdump -d future.o
noted other 1 3 256 unheard
exits 0 pim-objdump -d other.o
contains err "warning: 'other.o' uses revision 3 of unheard"

rejects 'say what to show' pim-objdump one.o
rejects "not 'arm'" pim-objdump -d -M arm one.o
rejects "unknown option '-Q'" pim-objdump -dQ one.o
rejects "not '12x'" pim-objdump -d --start-address=12x one.o
