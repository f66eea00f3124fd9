#!/bin/bash
# A fault names its instruction, line and address, and ends the program as the host's would.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

assemble bad <<'EOF'
	.globl load, store, divide, spared
	.type load, @function
load:	PIM_256B_VINDEX_DWORD V_0_R2048b_0
	PIM_256B_LOAD_DWORD V_0_R2048b_0, [rdi]
	ret
store:	PIM_256B_STORE_DWORD [rdi], V_0_R2048b_0
	ret
divide:	PIM_256B_VINDEX_DWORD V_0_R2048b_0
	PIM_256B_VDIV_DWORD V_0_R2048b_1, V_0_R2048b_0, V_0_R2048b_0
	ret
spared:	mov eax, 4
	PIM_256B_BROADCAST_DWORD V_0_R2048b_1, 1, rax
	PIM_256B_LOAD_DWORD V_0_R2048b_0, [rdi], rax
	PIM_256B_LOAD_DWORD V_0_R2048b_0, [rdi], V_0_R2048b_1
	PIM_256B_VDIV_DWORD V_0_R2048b_0, V_0_R2048b_0, V_0_R2048b_1, rax
	ret
EOF
compile main <<'EOF'
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
void load(void *), store(void *), divide(void), spared(void *);
static char *const page = (char *)0x12340000;
static void repair(int number) { mprotect(page + 4096, 4096, PROT_READ); }
int main(int argc, char **argv)
{
    mmap(page, 8192, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    mprotect(page, 4096, PROT_READ);
    switch (argv[1][0]) {
    case 'h': signal(SIGSEGV, repair); /* fall through */
    case 'l': load(page + 4080); break;
    case 'w': store(page + 8); break;
    case 'n': load((void *)0x8000000000000000); break;
    case 'd': divide(); break;
    case 's': spared(page + 4080); break;
    case 'o': load(page); *page = 1; break;
    }
}
EOF
pim-ld main.o bad.o -o prog

exits 139 pim-sim --json=report.json ./prog load
contains err "bad.s:4: error: cannot read address 0x12341000"
contains err "in load: PIM_256B_LOAD_DWORD V_0_R2048b_0, [rdi]"
contains err "ended by signal 11"
equal "$(jq -c '[.exit_status, .pim.instructions]' report.json)" "[139,1]"

exits 139 ./prog write
contains err "cannot write address 0x12340008"
contains err "PIM_256B_STORE_DWORD [rdi], V_0_R2048b_0"
exits 139 ./prog non-canonical
contains err "cannot read address 0x8000000000000000"
exits 136 pim-sim ./prog divide
contains err "bad.s:9: error: integer division by zero"

exits 139 pim-sim ./prog own-fault
lacks err "error:"
for harmless in spared handled; do
    exits 0 ./prog $harmless
    equal "$(cat err)" ""
done
