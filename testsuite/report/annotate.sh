#!/bin/bash
# pim-objdump --annotate puts counts and times beside the instructions.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

loop prog 100 --profile <<'END'
	PIM_256B_LOAD_DWORD V_0_R2048b_0, [rdi]
	add rdi, 131072
	test cl, 3
	jnz 1f
	endbr64
	inc rsi
1:	test ecx, ecx
	jns 2f
	ud2
2:
END
exits 0 pim-sim --json=report.json ./prog
show=(pim-objdump --no-show-raw-insn --disassemble=kernel)
"${show[@]}" --annotate=report.json prog >listing
equal "$(sed -En 's/^ *([0-9]*) [^|]*\| +[0-9a-f]+:\t([^ ]+).*/\2=\1/p' listing | paste -sd' ')" \
    'mov=1 PIM_256B_LOAD_DWORD=100 add=100 test=100 jne=100 endbr64=25 inc=25 test=100 jns=100 ud2= dec=100 jne=100 ret=1'
time=$(json report.json '.sites[][] | select(.kind == "pim") | .time_ns / 1000')
matches listing "^ +100 +$(printf %.3f "$time") us +(9[0-9]|100)% \|.*PIM_256B_LOAD.*# [a-z ]+$"

# The rest is the usual listing, which shows probes only with --raw-sites.
pim-objdump -d prog >plain
pim-objdump -d --annotate=report.json prog |
    sed -E '/^ +count /d; s/^.{30}\| //; s/  # [a-z ]+$//' >bare
diff plain bare
lacks plain 'rsp-0x80'
"${show[@]}" --raw-sites prog >raw
contains raw __pim_probe

# Neither a name nor symbols matter.
strip prog -o stripped
pim-objdump --annotate=- stripped <report.json >listing
matches listing '^ +100 .*PIM_256B_LOAD'

exits 0 pim-sim --functional --json=report.json ./prog
"${show[@]}" --annotate=report.json prog >listing
matches listing '^ +100 +\|.*PIM_256B_LOAD[^#]*$'

# A library has figures of its own, summed over the processes that ran it.
make_kernels
compile main <<'END'
#include "kernels.h"
#include <sys/wait.h>
int main(void)
{
    static int data[64];
    const pid_t child = fork();
    add(data, data, data);
    return child && wait(NULL) != child;
}
END
pim-ld -shared kernels.o -o libkernels.so
pim-ld main.o "$PWD/libkernels.so" -o forks
exits 0 pim-sim --json=report.json ./forks
pim-objdump --annotate=report.json libkernels.so >listing
matches listing '^ +2 .*PIM_256B_STORE'
