#!/bin/bash
# Exact counts of hand-written code, with macros, data among it, and PIM instructions.
# shellcheck source=testsuite/probe/lib.sh
. "$(dirname "$0")/lib.sh"

# count: of the program on standard input, which must exit with 0, directly too.
count() {
    program prog 2>warnings || cat warnings
    ./prog && counts .host.instructions ./prog
}

equal "$(count <<'EOF'
main:	mov ecx, 1000
	.p2align 6
1:	dec ecx
	jnz 1b
	xor eax, eax
	ret
EOF
)" 2003
equal "$(cat warnings)" ""

cat >part.s <<'EOF'
	mov rdx, [rsp]
	mov dl, [rdx]
EOF
equal "$(count <<'EOF'
	.macro repeat times, what:vararg
	mov ecx, \times
.Lagain\@: \what
	dec ecx
	jnz .Lagain\@
	.endm
main:	xor eax, eax
	.irp n, 10, 20
	repeat \n, inc eax		# 1 + 3n
	.p2align 4
	.endr
	.rept 3
	.include "part.s"
	.endr
	.if 0
	ud2
	.else
	sub eax, 30
	.endif
	ret
EOF
)" $((1 + 31 + 61 + 6 + 2))

# Data in the code stays whole, and instructions that are spelt in bytes count.
equal "$(count <<'EOF'
main:	mov eax, [rip + table + 4]
	.byte 0x83, 0xe8, 0x01		# sub eax, 1
	call 1f
	.byte 0x90, 0x07
1:	pop rdx
	movzx edx, byte ptr [rdx + 1]
	sub eax, edx
	lock
	or dword ptr [rsp - 4], 0
	ret
table:	.long 0xc3c3c390, 8
EOF
)" 8

# A branch with no long form still reaches over the probes.
equal "$(count <<'EOF'
main:	mov ecx, 5
	push rsp
	mov [rsp], rsp
	mov rax, rsp
1:	jecxz 2f
	.rept 30
	mov rax, [rax]
	.endr
	loop 1b
	jrcxz 2f
	ud2
2:	pop rax
	xor eax, eax
	ret
EOF
)" $((4 + 5 * 32 + 4))

# A branch that counts bytes still goes where it went.
count >/dev/null <<'EOF'
main:	xor eax, eax
	jz . + 4
	inc eax
	ret
EOF
contains warnings "prog.s:3:2: warning: this branch goes to no label"

# So does an opcode that skips what follows, by taking it for an operand.
count >/dev/null <<'EOF'
main:	xor eax, eax
	.byte 0xa9			# test eax, imm32
1:	inc eax
2:	inc eax
	ret
EOF
contains warnings "prog.s:3:2: warning: this data begins an instruction"

equal "$(count <<'EOF'
	.macro twice
	PIM_256B_VADD_DWORD V_0_R2048b_0, V_0_R2048b_0, V_0_R2048b_0
	dec ecx
	.endm
main:	mov ecx, 6
	PIM_256B_BROADCAST_DWORD V_0_R2048b_0, ecx
1:	twice
	twice
	jnz 1b
	PIM_256B_EXTRACT_DWORD eax, V_0_R2048b_0, 63
	sub eax, 6 * 64
	ret
EOF
)" $((1 + 3 * 3 + 2))
equal "$(json report.json .pim.instructions)" 8
equal "$(counts '[.host.modelled, .host.instructions]' --functional ./prog | tr -dc 0-9)" 12

printf 'nop\nmov %%rcx, %%rax, %%rbx\n' >bad.s
rejects "bad.s:2:" pim-as --profile bad.s -o bad.o
absent bad.o
equal "$(grep -c error: err)" 1
