#!/bin/bash
# A device object has the sections, symbols and relocations of its source, for stock tools too.
# shellcheck source=testsuite/as/device/lib.sh
. "$(dirname "$0")/lib.sh"

cat >k.s <<'END'
	.isa amc
	.globl f, table
	.type f, @function
f:	la s0.r1, private+8 || la s1.r1, host-16
1:	loop s0.r9, 1b
	call s0.r31, g
	halt
	.size f, .-f
	.section .text.g, "axG", @progbits, g, comdat
	.weak g
	.hidden g
g:	ret s0.r31
	.section .text.h, "axGR", @progbits, unnamed, comdat
	jump f+64
	.data
table:	.quad host+4, 7
private: .quad table
	.comm shared, 64, 16
	.local own
	.comm own, 8, 8
	.set before, table-8
END
pim-as -g k.s -o k.o
reads_quietly k.o
contains out 'REL (Relocatable file)'
contains out '256 FUNC    GLOBAL DEFAULT'
contains out 'WEAK   HIDDEN'
contains out "\`.group' [g]"
contains out "\`.group' [unnamed]"
contains out '61 6d 63 00'
lacks out .pim.values
lacks out .Lpim
equal "$(relocations k.o)" '0 1040002 .data + 18
0 1050002 host - 10
80 10a0001 g + 0
0 3 host + 4
10 3 table + 0
0 a0001 f + 40'
equal "$(nm k.o | cut -c18- | tr '\n' ,)" \
    'd before,T f,W g,U host,b own,d private,C shared,D table,a unnamed,'
ar rcs k.a k.o
nm -s k.a >index
contains index 'f in k.o'

equal "$(readelf -wL k.o | awk '$1 == "k.s" && $2 != "-" { printf "%s ", $2 }')" '4 5 6 7 12 14 '
contains out .pim.lines
pim-as k.s -o plain.o
reads_quietly plain.o
lacks out .pim.lines
pim-as --gdwarf-5 --compress-debug-sections k.s -o five.o
reads_quietly five.o

# The option does what the directive does, and --profile has nothing to add.
sed 1d k.s | pim-as --isa=amc --profile -o again.o
cmp plain.o again.o
pim-as --isa=amc /dev/null -o empty.o
reads_quietly empty.o
