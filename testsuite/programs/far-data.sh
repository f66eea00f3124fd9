#!/bin/bash
# An offloaded loop reaches arrays that lie beyond 2 GiB.
# shellcheck source=testsuite/programs/lib.sh
. "$(dirname "$0")/lib.sh"

cat >far.c <<'EOF'
static volatile char before[1UL << 31];
static int a[1 << 16], b[1 << 16];
static volatile char after[1UL << 31];
int c[1 << 16];
__attribute__((noinline)) void add(void) { for (int i = 0; i < 1 << 16; i++) a[i] = b[i] + c[i]; }
int main(int argc, char **argv)
{
    b[argc] = 40, c[argc] = 2;
    add();
    return a[argc] + before[0] + after[0] != 42;
}
EOF
cc -O2 -mcmodel=medium far.c -o plain
./plain || skip "a program cannot have 4 GiB of zeros here"
for syntax in att intel; do
    pim-cc -O2 -masm=$syntax -mcmodel=medium -fno-pie -no-pie --pim-offload=always far.c -o prog
    equal "$(counts '.pim.instructions > 0' --functional ./prog)" true
done
