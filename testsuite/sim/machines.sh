#!/bin/bash
# Code that does not suit the machine is a clear error; run directly, any machine will do.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

program() {
    assemble main "${@:2}" <<EOF
	.globl main
main:	PIM_256B_BROADCAST_DWORD $1, 9
	PIM_256B_EXTRACT_DWORD eax, $1, 1
	ret
EOF
    pim-ld main.o -o prog
}

program V_40_R2048b_9 --set=vaults=64 --set=vpu.registers=16
exits 9 ./prog
exits 9 pim-sim --set=vaults=64 --set=vpu.registers=16 ./prog
exits 125 pim-sim --set=vpu.registers=16 --json=report.json ./prog
contains err "main.s:2: error:"
contains err "PIM_256B_BROADCAST_DWORD V_40_R2048b_9"
absent report.json
exits 125 pim-sim --set=vaults=64 ./prog

program V_4_R2048b_0 --set=vpu.bytes=64
exits 9 ./prog
exits 9 pim-sim --set=vpu.bytes=64 ./prog
exits 125 pim-sim ./prog
contains err "assembled for vpu.bytes=64, and hmc2 has vpu.bytes=256"
