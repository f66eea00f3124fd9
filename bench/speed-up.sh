#!/bin/bash
# The modelled speed-up of a = b + c over one core's AVX-512 loop, at each size of instruction.
# Both runs are probed, and both start from the caches that filling the arrays left.
# MACHINE=NAME models another machine than hmc2.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

title "Modelled speed-up of the sum of two 64 MiB arrays of 32-bit integers"
grep -qw avx512f /proc/cpuinfo || { echo "  skipped: the baseline needs AVX-512"; exit 0; }
array_bytes=$((64 << 20))

cat >main.c <<EOF
#include <stdint.h>
#include <stdlib.h>

enum { LENGTH = $array_bytes / 4, ROUND = 8192 / 4 };
void sum(uint32_t *a, const uint32_t *b, const uint32_t *c);

/* The argument is how many banks apart the arrays start. */
int main(int argc, char **argv)
{
    static _Alignas(8192) uint32_t space[3 * (LENGTH + 16 * ROUND)];
    const int step = LENGTH + atoi(argv[argc - 1]) * ROUND;
    uint32_t *a = space, *b = a + step, *c = b + step;
    for (uint32_t i = 0; i < LENGTH; i++)
        b[i] = 3 * i, c[i] = i + 1;
    sum(a, b, c);
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < LENGTH; i++)
        wrong |= a[i] ^ (4 * i + 1);
    return wrong != 0;
}
EOF
cat >host.c <<EOF
void sum(unsigned *restrict a, const unsigned *b, const unsigned *c)
{
    for (long i = 0; i < $array_bytes / 4; i++)
        a[i] = b[i] + c[i];
}
EOF
for name in main host; do
    gcc -O3 -march=skylake-avx512 -mprefer-vector-width=512 -S $name.c
    pim-as --profile $name.s -o $name.o
done

# kernel BYTES GROUPS DEPTH: a loop that uses GROUPS groups of VPUs in turn, and in each
# makes DEPTH pairs of loads before it adds and stores.
kernel() {
    local bytes=$1 groups=$2 depth=$3 step i at b c
    echo ".intel_syntax noprefix; .globl sum; .type sum, @function; sum: xor eax, eax; .Lloop:"
    for step in load add store; do
        for ((i = 0; i < groups * depth; i++)); do
            at="rax+$((i * bytes))"
            b=V_$(((i % groups) * bytes / 256))_R$((8 * bytes))b_
            c=$b$((2 * (i / groups) + 1)) b=$b$((2 * (i / groups)))
            case $step in
            load) echo "PIM_${bytes}B_LOAD_DWORD $b, [rsi+$at]; PIM_${bytes}B_LOAD_DWORD $c, [rdx+$at]" ;;
            add) echo "PIM_${bytes}B_VADD_DWORD $c, $b, $c" ;;
            store) echo "PIM_${bytes}B_STORE_DWORD [rdi+$at], $c" ;;
            esac
        done
    done
    echo "add rax, $((groups * depth * bytes)); cmp rax, $array_bytes; jne .Lloop; ret; .size sum, . - sum"
}

# time_of OBJECT BANKS_APART
time_of() {
    pim-ld main.o "$1" -o sum
    simulate --machine="${MACHINE:-hmc2}" --region=sum ./sum "$2"
    jq .time_ns report.json
}

host_shared=$(time_of host.o 0)
host_apart=$(time_of host.o 5)
awk "BEGIN { printf \"  The host moves %.1f / %.1f GB/s. Each pair: arrays that share banks / do not.\n\",
    3 * $array_bytes / $host_shared, 3 * $array_bytes / $host_apart }"
printf '  %5s %15s %15s %15s\n' bytes "one group" "groups in turn" "also unrolled"
for bytes in 256 512 1024 2048 4096 8192; do
    printf '  %5d' $bytes
    for shape in "1 1" "$((8192 / bytes)) 1" "$((8192 / bytes)) 4"; do
        kernel $bytes "${shape% *}" "${shape#* }" | pim-as --profile - -o pim.o
        shared=$(time_of pim.o 0)
        apart=$(time_of pim.o 5)
        awk "BEGIN { printf \"     %4.1f / %4.1f\", $host_shared / $shared, $host_apart / $apart }"
    done
    echo
done
