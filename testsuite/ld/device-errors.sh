#!/bin/bash
# A link that could not run is refused, with the files and lines at fault.

# shellcheck source=testsuite/ld/device.sh
. "$(dirname "$0")/device.sh"

launcher k
device k <<<'function k; la s0.r1, missing; halt'
compile tls <<<'_Thread_local long missing;'
for linker in $(linkers); do
    refused "k.s:2: error: 'k.o' (in 'k') refers to 'missing', which neither" \
        -fuse-ld="$linker" main.o k.o
    refused tls.o -fuse-ld="$linker" main.o k.o tls.o
done

caller k abs
refused "k.s:3: error: 'k.o' (in 'k') branches to 'abs', a host function in '/" main.o k.o
device data <<<'.data; datum abs, 0'
refused "branches to 'abs', which is not device code" main.o k.o data.o

device k <<<'function k; halt'
quietly pim-ld -shared k.o -o libk.so
for option in -fplt -fno-plt; do
    compile call "$option" <<<'void k(void); int main(void) { k(); }'
    refused "'call.o' calls 'k', which is a device kernel in 'k.o'" call.o k.o
done
compile call <<<'void k(void); int main(void) { k(); }'
refused "'program' calls 'k', which is a device kernel in './libk.so'" call.o ./libk.so

# Only what a kernel can reach counts: here 3 words of its own, and its callee.
caller k f
long() {
    printf '%s\n' 'function f' ".rept $1" 'repeat 1' .endr 'ret s0.r31' \
        'function other' '.rept 300' 'repeat 1' .endr halt | device f
}
long 508
quietly pim-ld main.o k.o f.o -o program
long 509
refused "k.s:3: error: kernel 'k' in 'k.o' has 513 words with all that it can reach, \
but the instruction buffer of amc holds 512" main.o k.o f.o

# A branch reaches 65535 words forward.
giver f f 4
device gap <<<'.zero 64 * (65535 - 3)'
gives '4;' main.o k.o gap.o f.o
device gap <<<'.zero 64 * (65536 - 3)'
refused "k.s:3: error: 'k.o' (in 'k') cannot reach 'f'" main.o k.o gap.o f.o
contains err 4194240

# It lands in its label's section, and not in whatever the link puts next.
device far <<<'function k; call s0.r31, f + 3 * 64; answer'
refused "'far.o' (in 'k') branches to 'f+192', which is outside section '.text' of 'f.o'" \
    main.o f.o far.o
device empty <<<'function f'
refused "branches to 'f+0', which is outside section '.text' of 'empty.o'" main.o empty.o k.o

# Nor may code run on into that, though a last call need not return.
device open <<<'function k; repeat 1'
exits 0 pim-ld main.o open.o f.o -o program
contains err "open.s:2: warning: kernel 'k' can run off the end of section '.text' of 'open.o'"
device closed <<<'function k; call s0.r31, f; .p2align 6'
quietly pim-ld main.o closed.o f.o -o program

device start <<<'function main; halt'
refused "start.s:2: error: 'main' in 'start.o' is a device kernel" start.o

device hidden <<<'.hidden opterr; function k; la s0.r1, opterr; halt'
refused "hidden.s:2: error: 'hidden.o' (in 'k') refers to 'opterr', which neither" main.o hidden.o

device constructor <<<'.section .init_array,"aw"; .quad f'
refused "section '.init_array' of 'constructor.o' is of a type" main.o k.o f.o constructor.o
device constructor <<<'.section .ctors,"aw"; .quad f'
refused "section '.ctors' of 'constructor.o' is a list" main.o k.o f.o constructor.o
device misplaced <<<'.type x, @object; x: .quad 1; .p2align 6'
refused "'misplaced.o' has the variable 'x' in '.text'" main.o k.o f.o misplaced.o
head -c 700 f.o >cut.o
refused cut.o main.o k.o cut.o
