#!/bin/bash
# Independent work shares words, and what may conflict keeps its order.

# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

# packs: prints what becomes of standard input, which pim-as must then accept.
packs() {
    pim-opt --isa=amc - -o packed.s
    pim-as --isa=amc packed.s -o packed.o
    cat packed.s
}

# Four slices' chains run side by side.
for s in s0 s1 s2 s3; do
    echo "repeat 32 || ld $s.v0, [$s.r0], 8"
    echo "repeat 32 || fmul $s.v1, $s.v0, $s.r2"
done | packs >/dev/null
equal "$(pim-objdump -d --no-show-raw-insn packed.o | grep -c $':\t')" 2

# A load rises above a store only if the two are known to be apart.
equal "$(printf '%s\n' 'st s0.r1, [s0.r0], 8' 'ld s0.r2, [s0.r0, -8]' 'add s0.r3, s0.r2, 1' |
    packs | head -1)" 'st s0.r1, [s0.r0], 8'
equal "$(printf '%s\n' 'st s0.r1, [s0.r0]' 'ld s0.r2, [s0.r0, 8]' 'add s0.r3, s0.r2, 1' |
    packs | head -1)" 'ld s0.r2, [s0.r0, 8]'

# In one word these would take turns, and the load would see the store's first elements.
turns=$'repeat 8 || ld s0.v0, [s0.r0]\nrepeat 8 || st s1.v1, [s1.r0]'
equal "$(packs <<<"$turns")" "$turns"

# Unequal counts cannot share a word.
counts=$'repeat 8 || iota s0.v0\nrepeat 4 || iota s1.v0'
equal "$(packs <<<"$counts")" "$counts"

# A wait for the code at a branch's target goes where the taken branch meets it.
packs >/dev/null <<'END'
	repeat 2 || fdiv s0.v1, s0.v1, s0.r2
	repeat 2 || iota s1.v0
	bnez s0.r3, 2f
1:	add s1.r1, s1.r1, 1
	loop s0.r4, 1b
	halt
2:	repeat 2 || fadd s0.v2, s0.v1, s0.v1
	loop s0.r4, 2b
	halt
END
