#!/bin/bash
# A vector sum gains from wider instructions and from unrolling, but never beats its vaults.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/../sim/lib.sh"

# rate BYTES DEPTH [OPTION]...: GB/s, with DEPTH pairs of loads ahead of their stores.
rate() {
    local v=V_0_R$((8 * $1))b i loads='' rest=''
    for ((i = 0; i < $2; i++)); do
        loads+="PIM_$1B_LOAD_DWORD ${v}_$i, [rax+b+$((i * $1))]
                PIM_$1B_LOAD_DWORD ${v}_$((i + 4)), [rax+c+$((i * $1))];"
        rest+="PIM_$1B_VADD_DWORD ${v}_$i, ${v}_$i, ${v}_$((i + 4))
               PIM_$1B_STORE_DWORD [rax+a+$((i * $1))], ${v}_$i;"
    done
    assemble sum <<EOF
	.comm a, 1 << 21, 8192; .comm b, 1 << 21, 8192; .comm c, 1 << 21, 8192
	.globl main
main:	xor eax, eax
.Lloop:	$loads $rest
	add rax, $(($1 * $2))
	cmp rax, 1 << 21
	jne .Lloop
	xor eax, eax
	ret
EOF
    pim-ld sum.o -o sum
    equal "$(counts '([.vaults[].bus_bytes] | max) <= 10 * .time_ns' "${@:3}" ./sum)" true
    json report.json '(.pim.bytes_read + .pim.bytes_written) / .time_ns | floor'
}

# between LEAST MOST ARGUMENT...
between() {
    local got
    got=$(rate "${@:3}")
    ((got >= $1 && got <= $2)) || fail "${*:3}: $got GB/s is not from $1 to $2"
}

# One VPU waits for two loads in turn from one bank, 60.8 + 53.6 ns, and for the crossbar.
between 5 7 256 1
# Sixteen times that.
between 85 110 4096 1
# A vault moves three blocks in that time, and turns its bus once.
between 175 210 8192 1
between 240 304 8192 4
between 240 320 8192 4 --machine=hmc2-gem5
