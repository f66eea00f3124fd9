#!/bin/bash
# --trace prints each instruction with its line and its addresses.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

assemble copy <<'EOF'
	.globl copy
	.type copy, @function
copy:	PIM_512B_LOADS_DWORD V_0_R4096b_0, [rdi], rsi
	PIM_512B_VNOT_DWORD V_0_R4096b_0, V_0_R4096b_0
	PIM_512B_STORE_DWORD [data+256], V_0_R4096b_0
	ret
	.size copy, . - copy
EOF
compile main <<'EOF'
#include <stdio.h>
#include <unistd.h>
_Alignas(8192) char data[8192];
void copy(void *, long stride);
int main(void)
{
    printf("%p %p\n", data + 256, data + 127 * 8);
    close_range(3, ~0U, 0);
    for (int i = 0; i < 100; i++)
        copy(data, 8);
}
EOF
pim-ld main.o copy.o -o prog
exits 0 pim-sim --trace=trace ./prog
read -r stored last_lane <out
contains trace "copy.s:5: copy: PIM_512B_STORE_DWORD [rip+data+256], V_0_R4096b_0"
equal "$(sed -n 129p trace)" "    read $last_lane, 4 bytes, vault 3"
equal "$(sed -n 132p trace)" "    write $stored, 512 bytes, vault 1"
equal "$(wc -l <trace)" 13200
lacks err PIM_512B

exits 0 pim-sim --trace ./prog
equal "$(grep -c PIM_512B err)" 300
exits 125 pim-sim --trace=/dev/full ./prog
contains err "cannot write all of '/dev/full'"
