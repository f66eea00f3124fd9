#!/bin/bash
# A virtual register that cannot mean what it says is refused, with its place.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

program() {
    printf '%s\n' "$@" >in.s
}

program nop 'PIM_64B_STORE_DWORD [rdi], VR4'
rejects 'in.s:2:28: error: VR4 is read but never written' pim-opt in.s -o out.s
absent out.s

program 'PIM_64B_VINDEX_DWORD VR0' 'call f' 'PIM_64B_STORE_DWORD [rdi], VR0'
rejects 'in.s:3:28: error: VR0 is live across a call' pim-opt in.s
contains err 'in.s:2:1: note: the call is here'

program '1: PIM_64B_STORE_DWORD [rdi], VR0' 'PIM_64B_VINDEX_DWORD VR0' 'call f' 'jmp 1b'
rejects 'VR0 is live across a call' pim-opt in.s

program 'PIM_1024B_VINDEX_DWORD VR0' 'jz 1f' 'PIM_256B_VINDEX_DWORD VR0' \
    '1: PIM_256B_STORE_DWORD [rdi], VR0' 'PIM_512B_STORE_DWORD [rdi], VR0'
rejects 'in.s:5:29: error: VR0 is read as 512 bytes, but only 256 were written' pim-opt in.s
contains err 'in.s:3:23: note: the write is here'
exits 0 pim-opt --set=vpu.bytes=512 in.s

program 'PIM_8192B_VINDEX_DWORD VR0'
rejects 'in.s:1:' pim-opt --set=vaults=4 in.s
contains err vaults

program 'PIM_64B_VINDEX_DWORD VR0' 'PIM_64B_VINDEX_DWORD VR1' 'PIM_64B_VADD_DWORD VR0, VR0, VR1'
rejects 'no register is left for VR' pim-opt --set=vpu.registers=1 --vpu=off in.s
exits 0 pim-opt --set=vpu.registers=1 in.s

# The two branches may go together, so this is only suspect.
program 'call f' 'jz 1f' 'PIM_64B_VINDEX_DWORD VR0' '1: jz 2f' 'PIM_64B_STORE_DWORD [rdi], VR0' '2: ret'
exits 0 pim-opt in.s
contains err 'in.s:5:28: warning: VR0 may be read before it is written'

program '# 40 "kernel.c"' nop 'PIM_64B_STORE_DWORD [rdi], VR4'
rejects 'kernel.c:41:' pim-opt in.s

echo 'PIM_64B_VINDEX_DWORD VR0' >part.s
program nop '.include "part.s"'
rejects 'in.s:2:1: error: VR0 is in an instruction of an included file' pim-opt in.s
