#!/bin/bash
# What commands cost: packets, waiting or not, one bank or many, and the host's cached lines.
# shellcheck disable=SC2016 # jq's variables
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >code.s <<'EOF'
	.macro kernel name, stride, code:vararg
	.type \name, @function
\name:	lea rdi, [rip+space]
	mov ecx, 1024
1:	\code
	add rdi, \stride
	dec ecx
	jnz 1b
	ret
	.size \name, . - \name
	.endm
	.globl main
	.type main, @function
main:	.irp name, posted, waited, answered, compared, hot, dirty, cached
	call \name
	.endr
	xor eax, eax
	ret
	kernel posted, 256, HMC_P_INC8 [rdi]
	kernel waited, 256, HMC_INC8 [rdi]
	kernel answered, 256, HMC_SWAP16 rax, rdx, [rdi], rax, rdx
	kernel compared, 256, HMC_EQ8 rax, [rdi], rax
	kernel hot, 0, HMC_P_INC8 [rdi]
	kernel dirty, 64, mov [rdi], rcx
	kernel cached, 64, HMC_P_INC8 [rdi]
	.lcomm space, 1 << 18
EOF
pim-as --isa=hmc --syntax=intel --profile code.s -o code.o
pim-ld code.o -o code
for region in posted waited answered compared hot cached; do
    exits 0 pim-sim --region=$region --json=$region.json ./code
done

# holds REGION CONDITION, where 'each' is the time of one command and 'flits' its packets'.
holds() {
    jq -e "(.time_ns / 1024) as \$each |
        (.energy.links_nj * 1e6 / .parameters[\"energy.link_fj_per_bit\"] / 128 / 1024 | round)
        as \$flits | $2" "$1.json" >/dev/null || fail "$1: not $2: $(cat "$1.json")"
}

# A round trip is 34.2 ns to the vault and back, and 32.2 ns in it; refresh adds 5%.
holds posted '$flits == 1 and $each < 1.2 and .limited_by == "issue"'
holds waited '$flits == 2 and $each > 66.4 and $each < 72 and .limited_by == "latency"'
holds answered '$flits == 4 and $each > 66.4 and $each < 72'
holds compared '$flits == 3 and .pim.bytes_read == 8192 and .pim.bytes_written == 0'
holds hot '$each > 100 and .limited_by == "bank_conflicts" and .pim.bytes_written == 8192'
holds cached '.host.lines_written_back == 1024 and .host.lines_invalidated == 1024'
holds waited '(.causes_ns | add) - .time_ns | fabs < 0.01'

pim-ld -static code.o -o static
exits 0 pim-sim --region=answered --json=static.json ./static
holds static '$flits == 4'
