#!/bin/bash
# A lane that stalls in the midst of a word does not hold up the others.
# shellcheck source=testsuite/launch/lib.sh
. "$(dirname "$0")/lib.sh"

make_try
device walk <<'END'
	.globl walk
walk:	la s0.r2, area || shl s0.r3, s0.r29, 8
	repeat 2
	add s0.r2, s0.r2, s0.r3
	repeat 2
1:	ld s0.v0, [s0.r2], 256 || repeat 32 || loop s0.r1, 1b
	ld s0.v0, [s0.r2], 256 || repeat 32 || halt
END
compile area <<<'_Alignas(8192) char area[1 << 20];'
pim-ld try.o area.o walk.o -o try

# With one load in flight for each, eight lanes leave the vaults nearly idle.
for lanes in 1 8; do
    exits 0 pim-sim --json="$lanes.json" --set=lane.queue=1 ./try walk 0 "$lanes" 8
done
equal "$(jq -s 'map(.launched) | .[1].loads == 8 * 9 * 32 and .[1].time_ns < 1.2 * .[0].time_ns' \
    1.json 8.json)" true
