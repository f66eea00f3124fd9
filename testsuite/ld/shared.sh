#!/bin/bash
# Shared libraries reach their own symbols and the program's, and share one simulator.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

cat >add.s <<'END'
.intel_syntax noprefix
.globl add_steps
.type add_steps,@function
add_steps:
    PIM_16B_LOAD_DWORD V_0_R128b_0, [rdi]
    PIM_16B_LOAD_DWORD V_0_R128b_1, [steps+4]
    PIM_16B_VADD_DWORD V_0_R128b_0, V_0_R128b_0, V_0_R128b_1
    PIM_16B_LOAD_DWORD V_0_R128b_1, [own]
    PIM_16B_VADD_DWORD V_0_R128b_0, V_0_R128b_0, V_0_R128b_1
    PIM_16B_STORE_DWORD [rdi], V_0_R128b_0
    ret
.data
own: .long 100, 200, 300, 400
END
pim-as add.s -o add.o
echo 'int steps[] = {0, 10, 20, 30, 40};' | cc -x c -c - -o steps.o
kernel one
host add_steps one
for linker in $(linkers); do
    quietly pim-ld -fuse-ld="$linker" -shared add.o -o libadd.so
    quietly pim-ld -fuse-ld="$linker" -shared one.o -o libone.so
    quietly pim-ld -fuse-ld="$linker" main.o steps.o -L. -ladd -lone -rpath "$PWD" -o program
    prints '222 444 666 888' ./program
    readelf -d program >dynamic
    contains dynamic libpimsim
done

# Plain cc can use such a library too. A linker with a system root of its own looks for a
# library's run path under that root, so it is given the real one.
cc main.o steps.o -L. -ladd -lone -Wl,-rpath,"$PWD",--sysroot=/ -o program
prints '222 444 666 888' ./program

# Each of the simulator's functions brings it in, with no PIM code.
names=$(grep -o '\bpim_[a-z_]*;' "$top_srcdir/sim/runtime/exports.map" | tr -d ';')
contains <(echo "$names") pim_sim_is_timed
for name in $names; do
    printf '%s\n' '.globl main' "main: jmp $name@PLT" | as --noexecstack -o calls.o
    quietly pim-ld -shared calls.o -o calls
    readelf -d calls >dynamic
    contains dynamic libpimsim
done
printf '%s\n' '.globl main' 'main: jmp pim_sim_is_timed@PLT' | as --noexecstack -o calls.o
quietly pim-ld calls.o -o calls
