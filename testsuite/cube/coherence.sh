#!/bin/bash
# Loading what the host has just written costs its write-backs, and the report says so.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/../sim/lib.sh"

assemble program --profile <<'EOF'
	.comm data, 1 << 19, 8192
	.globl main
	.type first, @function
	.type second, @function
main:	lea rdi, [rip+data]
	mov ecx, 1 << 19
.Lfill:	mov [rdi+rcx-8], rcx
	sub rcx, 64
	jnz .Lfill
	call first
	call second
	xor eax, eax
	ret
.irp name, first, second
\name:	xor eax, eax
1:	PIM_8192B_LOAD_DWORD V_0_R65536b_0, [rdi+rax]
	add rax, 8192
	cmp rax, 1 << 19
	jne 1b
	ret
	.size \name, . - \name
.endr
EOF
pim-ld program.o -o program

equal "$(counts .limited_by --region=first ./program)" '"coherence"'
equal "$(json report.json .host.lines_written_back)" 8192

# Now the lines are clean, and none of that work is left over: 64 loads of 53.6 ns, and
# perhaps a refresh.
equal "$(counts .causes_ns.coherence --region=second ./program)" 0
equal "$(json report.json '.time_ns > 3430 and .time_ns < 3900')" true
