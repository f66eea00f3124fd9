#!/bin/bash
# Peeled, batched and pipelined loops give the native results, and touch no byte beside their
# arrays. For a longer run:
#
#     chunks.sh TRIALS SEED
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

trials=${1:-30} seed=${2:-0} here=$top_srcdir/testsuite/opt
cc -O2 -D_GNU_SOURCE -c "$here/chunk-driver.c" -o driver.o
cc -O1 -S "$here/chunk-loops.c" -o scalar.s
cc -O3 -S "$here/chunk-loops.c" -o packed.s
cc driver.o scalar.s -o native

# agrees FILE.s LANES OPTION...: lengths and distances are some multiples of LANES.
agrees() {
    local option machine=()
    for option in "${@:3}"; do
        [[ $option != --set=v* ]] || machine+=("$option")
    done
    exits 0 pim-opt --offload=always --remarks "$1" "${@:3}" -o loops.s
    mv err remarks
    lacks remarks warning
    pim-as "${machine[@]}" loops.s -o loops.o
    pim-ld driver.o loops.o -o offloaded
    ./native "$2" "$trials" "$seed" >want
    pim-sim --functional "${machine[@]}" --json=report.json \
        ./offloaded "$2" "$trials" "$seed" >got 2>err || true
    cmp -s want got || fail "$* differs:"$'\n'"$(diff want got | head)"
}

agrees scalar.s 2048
equal "$(json report.json '[.functions[] | select(.pim_instructions > 0)] | length')" 13
agrees scalar.s 256 --set=vaults=4
agrees packed.s 256 --set=vaults=4
agrees scalar.s 256 --set=vaults=4 --set=vpu.registers=4
agrees packed.s 256 --set=vaults=4 --pipeline=off
agrees scalar.s 256 --set=vaults=4 --unroll=1
agrees scalar.s 256 --set=vaults=4 --set=vpu.registers=32 --unroll=11 --vpu=off

# Groups of VPUs take chunks in turn.
agrees packed.s 256 --set=vaults=4 --vector-size=512
agrees scalar.s 128 --set=vaults=8 --vector-size=128 --pipeline=off

# These arrays are larger than the caches, so chunks come from both ends.
small_caches=(--set=vaults=4 --set=host.l3.kib=2 --set=host.l3.bytes_per_cycle=1)
agrees scalar.s 256 "${small_caches[@]}"
agrees packed.s 256 "${small_caches[@]}"
