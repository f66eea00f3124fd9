#!/bin/bash
# How fast is the cube's model, and does its memory stay the same however long it runs?
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

title "Requests of 256 bytes to the vaults"
cube-rate

cat >main.c <<'EOF'
#include <stdio.h>
#include <sys/resource.h>

void copy(char *to, const char *from);

/* Every call moves 2 MiB in 8192 requests. */
int main(void)
{
    static _Alignas(8192) char to[1 << 20], from[1 << 20];
    long first = 0;
    /* Printing maps pages of its own, so it comes before the first measurement. */
    printf("Peak memory of a timed program, in %s:\n", "KiB");
    for (int calls = 1, shown = 100; calls <= 10000; calls++) {
        copy(to, from);
        if (calls < shown)
            continue;
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        first = first ? first : usage.ru_maxrss;
        printf("  after %8d requests %6ld   target no growth: %s\n", 8192 * calls,
               usage.ru_maxrss, usage.ru_maxrss <= first + first / 20 ? "met" : "MISSED");
        shown *= 10;
    }
    return 0;
}
EOF
cat >copy.s <<'EOF'
	.intel_syntax noprefix
	.globl copy
copy:	xor eax, eax
.Lloop:	PIM_4096B_LOAD_DWORD V_0_R32768b_0, [rsi+rax]
	PIM_4096B_STORE_DWORD [rdi+rax], V_0_R32768b_0
	add rax, 4096
	cmp rax, 1 << 20
	jne .Lloop
	ret
EOF
build copy main.c copy.s
simulate ./copy
