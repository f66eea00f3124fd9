#!/bin/bash
# The listing in Figure 3c of the PRIMO paper (Ahmed et al., DATE 2019) assembles
# as printed and runs as written. It steps 4096 bytes but moves only 256, so it
# sets four runs of 64 elements.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >figure.s <<'EOF'
mov rax, -16384
.LBB0_1:
PIM_256B_LOAD_DWORD V_0_R2048b_0, [rax+b+16384]
PIM_256B_LOAD_DWORD V_0_R2048b_1, [rax+c+16384]
PIM_256B_VADD_DWORD V_0_R2048b_1, V_0_R2048b_0, V_0_R2048b_1
PIM_256B_STORE_DWORD [rax+a+16384], V_0_R2048b_1
add rax, 4096
jne .LBB0_1
EOF
pim-as figure.s -o figure.o

cat >main.c <<'EOF'
int a[4096], b[4096], c[4096];
void vecsum(void);

int main(void)
{
    for (int i = 0; i < 4096; i++)
        a[i] = -1, b[i] = 3 * i, c[i] = 1000 + i;
    vecsum();
    for (int i = 0; i < 4096; i++)
        if (a[i] != (i % 1024 < 64 ? 1000 + 4 * i : -1))
            return 1;
    return 0;
}
EOF
{
    printf '%s\n' '.globl vecsum' '.type vecsum, @function' 'vecsum:'
    cat figure.s
    printf '%s\n' 'ret' '.size vecsum, . - vecsum'
} >vecsum.s
cc -c main.c
pim-as vecsum.s -o vecsum.o
pim-ld main.o vecsum.o -o program

exits 0 ./program
equal "$(cat out err)" ""

# Spacing and the base of a number are the disassembler's to choose.
pim_lines() {
    grep -o 'PIM_256B.*' | sed -e 's/#.*//' -e 's/0x4000/16384/' | tr -d ' \t'
}
for file in figure.o program; do
    equal "$(pim-objdump -d "$file" | pim_lines)" "$(pim_lines <figure.s)"
done

exits 0 pim-sim --json=report.json ./program
equal "$(json report.json .pim.instructions)" 16
equal "$(json report.json .pim.bytes_read)" 2048
equal "$(json report.json .pim.bytes_written)" 1024
