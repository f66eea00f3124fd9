#!/bin/bash
# Comments, expressions, data and line ends come through, and packed code is left alone.

# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >plain.s <<'END'
	.isa amc
	.set N, 4
	.macro bump d
	add \d, \d, 1
	.endm
kernel:	# the entry
	# the first row
	repeat 2*N || ld s0.v0, [s0.r0], 8  # from x
	repeat 2*N || ld s1.v0, [s1.r0], 8  # from y
	bump s2.r1
	add s0.r5, s0.r5, 1   ||   add s1.r5, s1.r5, 1  # by hand
	halt
	.fill 8, 8, 0
other:	la s0.r1, table+16
	halt
END
cat >expected.s <<'END'
	.isa amc
	.set N, 4
	.macro bump d
	add \d, \d, 1
	.endm
kernel:	# the entry
	# the first row
	# bump s2.r1
	repeat 2*N || ld s0.v0, [s0.r0], 8 ||  # from x
	    ld s1.v0, [s1.r0], 8 ||  # from y
	    add s2.r1,s2.r1,1
	add s0.r5, s0.r5, 1   ||   add s1.r5, s1.r5, 1  # by hand
	halt
	.fill 8, 8, 0
other:	la s0.r1, table+16 || halt
END
pim-opt plain.s | diff expected.s -
pim-as expected.s -o expected.o
pim-opt expected.s | cmp - expected.s

sed 's/$/\r/' plain.s >crlf.s
pim-opt crlf.s | cmp - <(sed 's/$/\r/' expected.s)

# An argument can hold a directive, which must not be lost with the macro's use.
cat >hidden.s <<'END'
	.isa amc
	.set N, 1
	.macro bump by
	add s0.r1, s0.r1, \by
	.endm
	bump "N; .set N, 2"
	add s1.r1, s1.r1, N
	halt
END
pim-opt hidden.s | pim-as - -o hidden.o
pim-objdump -d hidden.o >listing
contains listing 'add s1.r1, s1.r1, 2'
