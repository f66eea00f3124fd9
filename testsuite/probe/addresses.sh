#!/bin/bash
# The model sees the addresses that instructions touch. Each case names the lines of a cold
# array that it reads or writes, and those must be the lines that come from the cube.
# shellcheck source=testsuite/probe/lib.sh
. "$(dirname "$0")/lib.sh"

# touches LINES INSTRUCTIONS [LINK-OPTION]: rdi is the array, and rax is 64.
touches() {
    program prog "${@:3}" <<EOF
main:	lea rdi, [rip + array]
	mov eax, 64
	push rbp
	mov rbp, fs:0
	call mark
	call subject
	pop rbp
	xor eax, eax
	ret
mark:	mov edx, [rdi]
	mov edx, [rip + indices]
	mov edx, [rip + indices + 64]
	mov edx, [rip + signs]
	ret
subject: $2
	ret
	.data
	.balign 64
indices: .long 9, 70, 31, 120, 55, 14, 99, 43, 83, 21, 110, 62, 5, 37, 91, 77
	.quad 19, 101, 47, 68, 0, 0, 0, 0
signs:	.long -1, 0, 0, -1, 0, 0, 0, 0
	.bss
	.balign 8192
array:	.skip 8192
EOF
    exits 0 pim-sim --set=host.prefetch_lines=0 --region=subject --memory-trace=trace --request-size=64 ./prog
    local address kind lines=()
    while read -r address kind _; do
        [ "$kind" != READ ] || lines+=($((address % 8192 / 64)))
    done <trace
    equal "$(printf '%s\n' "${lines[@]}" | sort -n | xargs)" "$1"
}

touches "3 9 17" "mov edx, [rdi + rax * 2 + 64]; add [rip + array + 576], edx; mov dword ptr [rip + array + 1088], 7"
touches "5 6" "mov rdx, [rdi + 380]"
touches "11 20 30" "lea rsi, [rdi + 640]; add rsi, 64; mov dl, [rsi]; imul eax, 20; mov dl, [rdi + rax]; sub rax, -640; mov dl, [rax + rdi]"
touches "8 25 40" "mov edx, [array + rax * 8]; movabs eax, [array + 1600]; mov edx, [edi + 2560]" -no-pie
touches "12 50" "lea rsi, [rdi + 768]; add rdi, 3200; movsq"
touches "10 11 12" "lea rsi, [rdi + 640]; lea rdi, [rsi]; mov ecx, 24; rep movsq"
touches "10 11 12" "lea rsi, [rdi + 824]; lea rdi, [rsi]; mov ecx, 24; std; rep movsq; cld"
touches "" "lea rdx, [rdi + 640]; nop dword ptr [rdi + 1280]"
touches "7" "lea rdx, [rdi + 448]; sub rdx, rbp; mov edx, fs:[rdx]"

need_cpu avx2
load="vmovdqu ymm1, [rip + indices]; vpslld ymm1, ymm1, 4"
touches "9 120" "$load; vmovdqu ymm2, [rip + signs]; vgatherdps ymm0, [rdi + ymm1 * 4], ymm2"
touches "6" "vmovdqu ymm2, [rip + signs]; vpmaskmovd ymm0, ymm2, [rdi + 384]; vpxor ymm2, ymm2, ymm2; vmaskmovps [rdi + 640], ymm2, ymm0"

need_cpu avx512f
load="vmovdqu32 zmm1, [rip + indices]; vpslld zmm1, zmm1, 3"
touches "9 31 77" "$load; mov edx, 0x8005; kmovw k1, edx; vpgatherdd zmm0{k1}, [rdi + zmm1 * 8]"
touches "9 43" "$load; mov edx, 0xff81; kmovw k1, edx; vgatherdpd zmm0{k1}, [rdi + ymm1 * 8]"
touches "20 48" "vpsllq zmm1, [rip + indices + 64], 6; mov edx, 5; kmovw k1, edx; vpscatterqd [rdi + zmm1 + 64]{k1}, ymm0"
touches "4 33" "vaddps zmm0, zmm0, [rdi + 316]{1to16}; kxnorw k1, k1, k1; kxorw k2, k2, k2; vmovups [rdi + 2112]{k1}, zmm0; vmovups [rdi + 4096]{k2}, zmm0"
