#!/bin/bash
# --gc-sections drops the device code and data that nothing live leads to, and the map says so.

# shellcheck source=testsuite/ld/device.sh
. "$(dirname "$0")/device.sh"

device k <<'END'
.macro own name, binding=globl
    .section .text.\name,"ax"
    function \name, \binding
.endm
own k
    call s0.r31, helper
    answer
own helper, local
    fetch hosts
    ret s0.r31
own by_way_of_host
    halt
own asked
    halt
own of_dead_host_code
    fetch absent
    fetch dead_data
    halt
.section .text.retained,"axR"
    halt
.section found_by_bounds,"a"
    .quad 1
.section .data.dead,"aw"
datum dead_data, 1
END
compile main -ffunction-sections -fdata-sections <<'END'
extern const struct pim_kernel k, by_way_of_host, of_dead_host_code;
const struct { long number; const void *kernel; } hosts = {7, &by_way_of_host};
void dead(void) { show(&of_dead_host_code); }
int main(void) { show(&k); }
END
refused "'absent', which neither device code nor the host defines" main.o k.o
for linker in $(linkers); do
    exits 0 pim-ld -fuse-ld="$linker" --gc-sections --print-gc-sections -s -u asked \
        -Map program.map main.o k.o -o program
    prints '7;' ./program
    equal "$(grep "k.o" err)" "pim-ld: removing unused section '.text.of_dead_host_code' in file 'k.o'
pim-ld: removing unused section '.data.dead' in file 'k.o'"
    lacks program.map /pim-
    lacks program.map stand_in
    contains program.map .pim.image
done
sed -n '/^Device link/,$p' program.map | tr -s ' ' | sed 's/^ //' >device.map
diff device.map - <<'END'
Device link for amc

.text 0x280
.text.k 0x00000000 0xc0 k.o
0x00000000 k
.text.helper 0x000000c0 0x100 k.o
.text.by_way_of_host 0x000001c0 0x40 k.o
0x000001c0 by_way_of_host
.text.asked 0x00000200 0x40 k.o
0x00000200 asked
.text.retained 0x00000240 0x40 k.o

found_by_bounds 0x8
found_by_bounds 0x00000000 0x8 k.o

Kernel Entry Words Limit
asked 0x00000200 1 512
by_way_of_host 0x000001c0 1 512
k 0x00000000 7 512

Slot Address Defined in
0 hosts main.o

Discarded device sections
.text.of_dead_host_code 0x00000000 0x1c0 k.o
.data.dead 0x00000000 0x8 k.o
END

# What a library exports is kept.
echo '{ global: asked; local: *; };' >exports
exits 0 pim-ld -shared --gc-sections --version-script exports -M k.o -o libk.so
equal "$(grep ' 512$' out | tr -s ' ')" ' asked 0x00000000 1 512'
