#!/bin/bash
# Whatever the bits, the text gives them back: as an instruction, or else as data.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/../ld/common.sh"

kernel one
objcopy -O binary -j .pim.text one.o records
# The second record, an addition, with each of its bits flipped in turn; then cut short.
read -ra bytes <<<"$(od -An -v -tu1 -w24 -j24 -N24 records)"
{
    echo '.section .pim.text,"a",@progbits'
    for ((bit = 0; bit < 8 * 24; bit++)); do
        flipped=("${bytes[@]}")
        flipped[bit / 8]=$((bytes[bit / 8] ^ 1 << bit % 8))
        (IFS=, && echo ".byte ${flipped[*]}")
    done
    (IFS=, && echo ".byte ${bytes[*]:0:23}")
} | as -o words.o
pim_lines -j .pim.text words.o >listed
contains listed PIM_
contains listed '# not an instruction of rvu'
contains listed '# of no known ISA'
contains listed '# not a whole instruction of rvu'

# Data and instructions land in different sections, so each kind is compared apart.
pim-objdump -dw -j .pim.text words.o | awk -F'\t' 'NF == 3' >rows
equal "$(cut -f2 rows | wc -w)" $((8 * 24 * 24 + 23))
assembles_back() {
    cut -f3 chosen | pim-as --set=vaults=256 --set=vpu.registers=256 - -o again.o
    objcopy -O binary -j "$1" again.o again
    equal "$(od -An -v -tx1 again | tr -d ' \n')" "$(cut -f2 chosen | tr -d ' \n')"
}
grep PIM_ rows >chosen
assembles_back .pim.text
grep -v PIM_ rows >chosen
assembles_back .text
