#!/bin/bash
# Macros, expressions and computed registers give the words that plain text does.
# shellcheck source=testsuite/as/device/lib.sh
. "$(dirname "$0")/lib.sh"

cat >plain.s <<'END'
repeat 16 || fma s1.v2, s1.v3, s0.v13[9], s1.v2 || ld s0.v1, [s0.r1], -8
repeat 16 || fma s2.v4, s2.v5, s0.v13[18], s2.v4 || halt
mov s0.v10, s3.v15
mov s0.r0, 192
mov s0.r1, 192
nop
nop
nop
jump -512
const s1.r3, 0x4004000000000000 || loop s2.r9, 64
mov s0.r2, 65
halt
END
mkdir headers
cat >headers/mac.inc <<'END'
	.macro mac s, v, rest:vararg
	REPEAT WIDTH || FMA S\s\().V\v, s(\s).v(\v+1), s0.v13[(4*\v+\s) % 32], s\s\().v\v || # more:
		\rest
	.endm
END
cat >rich.s <<'END'
	.include "mac.inc"
	.macro nothing
	.endm
	.altmacro
	.macro move to, from
	mov s0.v&to, s3.v&from
	.endm
	.noaltmacro
start:	mac 1, 2, ld s0.v1, [s0.r1], -8
	mac 2, 4, halt
	nothing
	.altmacro
	move %2*5, %WIDTH-1
	.noaltmacro
	.set i, 0
	.set size, . - start
	.rept 2
	mov s0.r(i), size	/* a comment; with a semicolon */
	.set i, i+1
	.endr
	.if . - start != 320
	mov %rax, %rbx
	.endif
	.p2align 9
	jump start
	const s1.r3, 2.5 ||

	loop s(later).r9, 1f
1:	mov s0.r2, 'A'; halt
	.equ later, 2
END
same_words rich.s plain.s -I headers --defsym WIDTH=16
{ printf '\xef\xbb\xbf'; sed 's/more:/&\x00/; s/$/\r/' rich.s; } >dos.s
same_words dos.s plain.s -I headers --defsym WIDTH=16
