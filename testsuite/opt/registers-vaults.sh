#!/bin/bash
# Each selector chooses the vaults that the manual says.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

# sums BYTES COUNT: that many independent sums.
sums() {
    for _ in $(seq "$2"); do
        echo "PIM_$1B_LOAD_DWORD VR0, [rsi]"
        echo "PIM_$1B_LOAD_DWORD VR1, [rdx]"
        echo "PIM_$1B_VADD_DWORD VR2, VR0, VR1"
        echo "PIM_$1B_STORE_DWORD [rdi], VR2"
    done
}

# vaults OPTION...: the vaults that the output names, in order, without repeats.
vaults() {
    pim-opt "$@" in.s | grep -o 'V_[0-9]*' | cut -c3- | uniq | xargs
}

sums 256 3 >in.s
equal "$(vaults)" '0 1 2'
equal "$(vaults --vpu=primo)" '0 1 2'
equal "$(vaults --vpu=off)" 0
equal "$(vaults --vpu=primo --set=vaults=2)" '0 1 0'

{ sums 256 1 && sums 4096 2; } >in.s
equal "$(vaults)" '0 16 0'
equal "$(vaults --vpu=primo)" '0 16 0'

# VR0 and VR1 meet, but only the ends of live intervals count for the paper.
cat >in.s <<'END'
PIM_256B_LOAD_DWORD VR0, [rsi]
PIM_256B_LOAD_DWORD VR1, [rdx]
PIM_256B_VADD_DWORD VR2, VR0, VR1
PIM_256B_STORE_DWORD [rdi], VR1
END
equal "$(vaults)" 0
equal "$(vaults --policy=primo)" '0 1 0 1'
equal "$(vaults --vpu=auto --policy=primo)" 0

# A chain stays beside a named register, and keeps out of those that are live.
cat >in.s <<'END'
PIM_256B_VINDEX_DWORD V_5_R2048b_0
PIM_256B_VINDEX_DWORD VR0
PIM_256B_VADD_DWORD V_5_R2048b_0, V_5_R2048b_0, VR0
END
exits 0 pim-opt in.s
contains out 'VINDEX_DWORD V_5_R2048b_1'

# A value lives through a jump table.
cat >in.s <<'END'
f:  PIM_256B_VINDEX_DWORD VR0
    PIM_256B_VNOT_DWORD VR1, VR0
    jmp [rax*8+table]
.La: PIM_256B_STORE_DWORD [rdi], VR0
    ret
.data
table: .quad .La
END
exits 0 pim-opt in.s
equal "$(cat err)" ''
contains out 'VNOT_DWORD V_0_R2048b_1, V_0_R2048b_0'
