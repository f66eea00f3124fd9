#!/bin/bash
# Global, local, weak and common symbols resolve as ELF says, between device and host too.

# shellcheck source=testsuite/ld/device.sh
. "$(dirname "$0")/device.sh"

launcher k
caller k f
giver one f 1
giver two f 2
giver weak3 f 3 weak
giver weak4 f 4 weak
giver local5 f 5 local
gives '1;' main.o local5.o weak3.o k.o one.o
gives '4;' main.o k.o weak4.o weak3.o
gives '2;' main.o k.o two.o one.o -z muldefs
refused "one.s:3: error: 'f' is defined in both 'two.o' and 'one.o'" main.o k.o two.o one.o
contains err 'two.s:3: note: the first definition'
refused "k.s:3: error: 'k.o' (in 'k') refers to 'f', which is undefined" main.o k.o local5.o

# What is weak and absent has the address 0, and a call of it does nothing.
device k <<'END'
.weak nothing, nobody
function k
    la s0.r1, nothing + 6
    repeat 2
    call s0.r31, nobody
    answer
END
gives '6;' main.o k.o

# A constant address is that number, and no index in the table of addresses.
address_of() {
    printf '%s\n' 'function k' 'la s0.r2, k' "la s0.r1, $1" 'repeat 2' answer "${@:2}" | device k
}
address_of 0
gives '0;' main.o k.o
address_of 'FAR + 1' 'FAR = 1 << 40'
gives "$(((1 << 40) + 1));" main.o k.o
address_of number
device number <<<'.weak number; number = 7'
for linker in $(linkers); do
    gives '7;' -fuse-ld="$linker" -no-pie main.o k.o number.o
    gives '3;' -fuse-ld="$linker" -no-pie main.o k.o number.o --defsym number=3
done

# Code keeps its alignment.
address_of aligned '.section .text.aligned,"ax"' '.balign 1024' 'aligned: halt'
gives '1024;' main.o k.o

# A device's function does not take the place of a shared library's.
caller k memcpy
giver copy memcpy 9
gives '9;' main.o k.o copy.o --dependency-file=program.d
contains program.d copy.o
lacks program.d /pim-

reader k x
device strong <<<'.data; .balign 8; datum x, 10'
device weak <<<'.data; datum x, 11, weak'
device common <<<'.comm x, 8, 8'
compile hosts <<<'long x = 12;'
compile hosts-weak <<<'__attribute__((weak)) long x = 13;'
gives '12;' main.o k.o weak.o common.o hosts.o
gives '10;' main.o hosts-weak.o k.o common.o strong.o
gives '13;' main.o hosts-weak.o k.o weak.o
gives '0;' main.o k.o weak.o common.o
refused "'x' is defined in both 'strong.o' and, for the host, 'hosts.o'" main.o k.o strong.o hosts.o

# The first copy of a group stands, with all its sections.
for number in 7 8; do
    device "group$number" <<END
.section .text.f,"axG",@progbits,f,comdat
function f
    fetch own
    ret s0.r31
.section .rodata.f,"aG",@progbits,f,comdat
datum own, $number, local
END
done
caller k f
gives '8;' main.o k.o group8.o group7.o
equal "$(nm program | grep -c ' own$')" 1
device stray <<'END'
    jump inside
.section .text.f,"axG",@progbits,f,comdat
inside: halt
END
refused "in group 'f', which gave way to the one in 'group7.o'" main.o k.o group7.o stray.o
