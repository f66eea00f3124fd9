#!/bin/bash
# What is listed of a device object, or of its image, assembles and links to the same words.

# shellcheck source=testsuite/ld/device.sh
. "$(dirname "$0")/../ld/device.sh"

device first <<'END'
function k
    la s0.r1, table - 8
    la s1.r1, 16
    la s2.r1, inner
    const s3.r1, -0.5
1:  repeat 32 || fma s0.v0, s1.v1, s2.v2[7], s0.v0 || ld s1.v3, [s1.r1], 8 || loop s0.r9, 1b
    repeat 8
    call s0.r31, "odd name"
    call s0.r31, inner
    halt
inner:
    ret s0.r31
END
printf '%s\n' '.globl "odd name"' '"odd name": ret s0.r31' | device odd
compile main <<<'long table[2]; int main(void) {}'

# source_of FILE SECTION: its device code, as a source.
source_of() {
    echo '.globl k; .type k, @function'
    pim-objdump -dz --no-show-raw-insn -j "$2" "$1" |
        sed -n -e 's/^[0-9a-f]* <\(.*\)>:$/"\1":/p' -e 's/^ *[0-9a-f]*:\t//p'
}
words_of() {
    pim-ld main.o "$@" -o program
    pim-objdump -dzw -j .pim.image program | grep -P '^ *[0-9a-f]+:\t'
}

words_of first.o odd.o >expected
contains expected 'la s1.r1, 16'
source_of program .pim.image | device of-image
source_of first.o .text | device of-object
words_of of-image.o | diff expected -
words_of of-object.o odd.o | diff expected -

# With no relocation, a place in the table of addresses has no name, and is shown as bits.
device named <<<'la s0.r1, table'
read -ra bytes < <(pim-objdump -dw named.o | awk -F '\t' '/^ *0:/ { print $2 }')
printf '.byte 0x%s\n' "${bytes[@]}" | device bits
source_of bits.o .text >listed
contains listed '.quad'
contains listed 'la s0.r1, 0'
