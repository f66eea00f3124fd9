#!/bin/bash
# Device code reaches host data, and the host device data, in every kind of output.

# shellcheck source=testsuite/ld/device.sh
. "$(dirname "$0")/device.sh"

device k <<'END'
function of_host
    fetch table + 8
    answer
function of_device
    fetch counter
    answer
function by_pointer
    fetch pointer
    ld s0.r1, [s0.r1]
    answer
function zeroed
    fetch zeros + 4096
    answer
.section .rodata.pointer,"a"
datum pointer, table+16, local
.section .data.counter,"aw"
.balign 256
datum counter, 40
.bss
zeros: .zero 8192
END
compile table -fPIC <<<'long table[] = {1, 2, 3};'
compile main <<'END'
extern const struct pim_kernel of_host, of_device, by_pointer;
extern long counter;
int main(void) {
    counter += 2 + (long)&counter % 256;
    show(&of_host), show(&of_device), show(&by_pointer), show(pim_find_kernel("zeroed", 0));
}
END
for mode in -no-pie -static -static-pie -s; do
    gives '2;42;3;0;' "$mode" main.o k.o table.o
done

# The program holds copies of the library's kernels and data.
for linker in $(linkers); do
    quietly pim-ld -fuse-ld="$linker" --fatal-warnings -shared k.o -o libk.so
    gives '2;42;3;0;' -fuse-ld="$linker" main.o table.o ./libk.so
done
quietly pim-ld -shared table.o -o libtable.so
kernel one
gives '2;42;3;0;' -pie main.o one.o k.o ./libtable.so
readelf -aW program >all 2>warnings
equal "$(cat warnings)" ""
pim-objdump -f program >header
contains header rvu
contains header amc
mv program first
quietly pim-ld -pie main.o one.o k.o ./libtable.so -o program
cmp first program

refused "-r cannot take 'k.o', a device object" -r main.o k.o
