#!/bin/bash
# How much slower is simulating a = b + c than computing it?
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

cat >main.c <<'EOF'
#include "sum.h"

void sum_4096(void), sum_256(void);

static void sum_native(void)
{
    for (size_t i = 0; i < LENGTH; i++)
        a[i] = b[i] + c[i];
}

/* An argument says that the run is timed. */
int main(int argc, char **argv)
{
    const struct runner runners[] = {
        {"native loop", sum_native},
        {"4096-byte instructions", sum_4096, argc > 1 ? 4 : 2},
        {"256-byte instructions", sum_256, argc > 1 ? 0 : 3},
    };
    return !race_sums(runners, sizeof runners / sizeof *runners);
}
EOF

for bytes in 4096 256; do
    v=V_0_R$((8 * bytes))b
    cat >"sum_$bytes.s" <<EOF
	.intel_syntax noprefix
	.globl sum_$bytes
sum_$bytes:
	xor eax, eax
.Lloop:
	PIM_${bytes}B_LOAD_DWORD ${v}_0, [rax+b]
	PIM_${bytes}B_LOAD_DWORD ${v}_1, [rax+c]
	PIM_${bytes}B_VADD_DWORD ${v}_1, ${v}_0, ${v}_1
	PIM_${bytes}B_STORE_DWORD [rax+a], ${v}_1
	add rax, $bytes
	cmp rax, 16 << 20
	jne .Lloop
	ret
EOF
done
build sum main.c "$bench_dir/sum.c" sum_4096.s sum_256.s

title "The sum of two 16 MiB arrays of 32-bit integers"
echo "Run directly:"
./sum
echo "Under pim-sim --functional:"
simulate --functional ./sum
echo "Under pim-sim, timed:"
simulate ./sum timed
