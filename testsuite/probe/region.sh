#!/bin/bash
# --region counts the calls of one function and nothing else, with the caches as it finds them.
# shellcheck source=testsuite/probe/lib.sh
. "$(dirname "$0")/lib.sh"

make_spin
program prog spin.o <<'EOF'
main:	push rax
	mov edi, 1000
	call spin
	call direct
	call by_tail
	lea rdi, [rip + place]
	call _setjmp@plt
	test eax, eax
	jnz 1f
	call escaping
1:	mov edi, 1000
	call spin
	call first_sweep
	call second_sweep
	pop rax
	xor eax, eax
	ret
direct:	mov edi, 10
	call spin
	ret
by_tail: mov edi, 10
	jmp spin
escaping: push rax
	lea rdi, [rip + place]
	mov esi, 1
	call longjmp@plt
first_sweep: nop
second_sweep: lea rdi, [rip + array]
	mov ecx, 256
1:	mov eax, [rdi]
	add rdi, 64
	dec ecx
	jnz 1b
	ret
	.lcomm place, 256
	.lcomm array, 16384
EOF
equal "$(counts .host.instructions --region=direct ./prog)" 24
equal "$(counts .host.instructions --region=by_tail ./prog)" 23
equal "$(counts .host.instructions --region=escaping ./prog)" 4
equal "$(counts .host.instructions --region=spin ./prog)" $((2 * 2001 + 2 * 21))

# The second sweep finds everything cached, so the two together cost little more than the first.
cold=$(counts .time_ns --region=first_sweep ./prog)
equal "$(json report.json '.host.bytes_read >= 16384')" true
equal "$(counts "$cold > 0 and .time_ns > $cold and .time_ns < 1.5 * $cold" --region=second_sweep ./prog)" true
