# shellcheck shell=bash
# What the simulator's tests share.
# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

ulimit -c 0

# assemble NAME [OPTION]...: makes NAME.o from the Intel syntax on standard input.
assemble() {
    cat >"$1.s"
    pim-as -g --syntax=intel "${@:2}" "$1.s" -o "$1.o"
}

# compile NAME [OPTION]...: makes NAME.o from the C on standard input.
compile() {
    cc -O2 -D_GNU_SOURCE -Wall -Werror "${@:2}" -x c -c - -o "$1.o"
}

# kernels.o has:
#   void add(int *a, const int *b, const int *c)   4 instructions, on 64 elements
#   int hold(int value, long number)   keeps VALUE in a register and in the spill area while it
#                                      sends its thread that signal (0 for none); returns their sum
make_kernels() {
    assemble kernels <<'EOF'
	.globl add, hold
	.type add, @function
	.type hold, @function
add:	PIM_256B_LOAD_DWORD V_0_R2048b_0, [rsi]
	PIM_256B_LOAD_DWORD V_0_R2048b_1, [rdx]
	PIM_256B_VADD_DWORD V_0_R2048b_2, V_0_R2048b_0, V_0_R2048b_1
	PIM_256B_STORE_DWORD [rdi], V_0_R2048b_2
	ret
	.size add, . - add
hold:	PIM_256B_BROADCAST_DWORD V_0_R2048b_0, edi
	PIM_256B_SPILL_DWORD 0, V_0_R2048b_0
	mov eax, 186	# gettid
	syscall
	mov edi, eax
	mov eax, 200	# tkill
	syscall
	PIM_256B_FILL_DWORD V_0_R2048b_1, 0
	PIM_256B_VADD_DWORD V_0_R2048b_0, V_0_R2048b_0, V_0_R2048b_1
	PIM_256B_EXTRACT_DWORD eax, V_0_R2048b_0, 63
	ret
	.size hold, . - hold
EOF
    cat >kernels.h <<'EOF'
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
void add(int *a, const int *b, const int *c);
int hold(int value, long number);
EOF
}

# counts FILTER COMMAND...: prints one value of the report on a run that succeeds.
counts() {
    exits 0 pim-sim --json=report.json "${@:2}"
    jq -c "$1" report.json
}
