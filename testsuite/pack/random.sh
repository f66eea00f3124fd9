#!/bin/bash
# Random sequences give the same memory and registers once they are packed as they do with one
# operation to a word and a long wait after each. SEED and KERNELS choose others, or more.

# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

here=$top_srcdir/testsuite/pack
kernels=${KERNELS:-30}

generate() {
    awk -v SEED="${SEED:-7}" -v KERNELS="$kernels" -v PREFIX="$1" -f "$here/generate.awk"
}

generate spaced | sed '/^\t/s/$/; repeat 32/' >spaced.s
generate packed >plain.s
pim-as spaced.s -o spaced.o
cc -O1 -I"$top_srcdir/include" -c "$here/compare.c"

# agrees NAME ARGUMENT...: makes NAME.s and NAME.o with pim-opt, and runs them.
agrees() {
    timeout 60 pim-opt "${@:2}" -o "$1.s"
    pim-as "$1.s" -o "$1.o"
    pim-ld -rdynamic compare.o spaced.o "$1.o" -o compare
    equal "$(./compare)" "$kernels"
}

agrees packed plain.s
agrees again packed.s
agrees waiting --pack=off plain.s

# A legal program needs no more waits.
pim-opt --pack=off packed.s | cmp - packed.s

words() {
    pim-objdump -d --no-show-raw-insn "$1" | grep -c $':\t'
}

(($(words packed.o) < $(grep -c $'^\t' plain.s))) || fail "there are no fewer words than operations"

# What pim-objdump prints for all these words assembles to the same bits.
pim-objdump -d --no-show-raw-insn packed.o |
    sed -nE 's/^[0-9a-f]+ <(.*)>:$/\1:/p; s/^ *[0-9a-f]+:\t//p' >listed.s
pim-as --isa=amc listed.s -o listed.o
cmp <(pim-objdump -s -j .text packed.o | tail -n +3) <(pim-objdump -s -j .text listed.o | tail -n +3)
