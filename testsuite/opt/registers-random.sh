#!/bin/bash
# Random programs give what C computes, on any machine and with every selector.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

seed=${FIRST_SEED:-1}
for _ in $(seq "${ROUNDS:-1}"); do
    while read -r vaults registers bytes vpu; do
        machine=(--set=vaults="$vaults" --set=vpu.registers="$registers" --set=vpu.bytes="$bytes")
        "${top_builddir:?}/testsuite/opt/random-registers" "$seed" "$vaults" "$registers" "$bytes" \
            in.s expected
        exits 0 pim-opt "${machine[@]}" --vpu="$vpu" --remarks in.s -o out.s
        lacks err warning
        cat err >>remarks
        pim-as "${machine[@]}" out.s -o out.o
        pim-ld out.o -o program
        pim-sim "${machine[@]}" --functional --check ./program >got 2>report || fail "$(cat report)"
        cmp got expected || fail "seed $seed differs with ${machine[*]} --vpu=$vpu"
        seed=$((seed + 1))
    done <<'END'
32 8 256 auto
32 8 256 primo
32 8 256 off
1 3 256 auto
2 3 64 primo
4 4 128 auto
8 3 1024 off
16 5 64 auto
64 16 256 primo
END
done
contains remarks 'spilled none'
contains remarks ' fills'
