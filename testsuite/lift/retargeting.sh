#!/bin/bash
# pim-opt uses the generic operations that a description has, does without those that
# it lacks, and fits its code to the machine.
# shellcheck source=testsuite/lift/lib.sh
. "$(dirname "$0")/lib.sh"
need_cpu fma

cat >loops.c <<'END'
#define LOOP(name, T, value) \
    long name(T *a, T *b, T *c, long n, long k) { for (long i = 0; i < n; i++) { T x = b[i], y = c[i]; a[i] = value; } return 0; }
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))
LOOP(logic_bits, unsigned, ((x ^ y) + (~x & 77) - (y | 5)) * 8)
LOOP(signed_bits, int, MIN(x, y) ^ MAX(x, 3) ^ (x == y ? 5 : x <= 2 ? y : 7) ^ x % ((y & 63) + 1))
LOOP(unsigned_bits, unsigned long, MIN(x, y) ^ MAX(x, k) ^ (x < 9 ? y : 1) ^ (y >= x ? 3 : x) ^ x % (y | 1))
LOOP(compare_ps, float, x != y ? (x < y ? 1 : x >= 2 ? 3 : 4) : __builtin_isunordered(x, a[i]) ? 5 : 6)
#define NO_NAN(x) ((x) == (x) ? (x) : 0)
LOOP(fused_pd, double, NO_NAN(__builtin_fma(-x, y, __builtin_fma(x, x, -y)) - __builtin_fma(-y, y, -x) + __builtin_fma(x, 3, y)))
END
gcc -O2 -mfma -fno-tree-vectorize -ffp-contract=off -S loops.c

# without OPERATION...: RVU, with no entry that does them.
without() {
    sed -E "s/does=($(tr ' ' '|' <<<"$*")) //" "$top_srcdir/isa-spec/rvu.isa" >less.isa
}

without move not and sub min max umin umax select ne le ule ult fne fle funord fsub fmsub fnmadd fnmsub rem urem
twins loops.s --isa=less.isa
for mnemonic in VMIN VUMAX VSELECT VFSUB VFNMADD VREM VUCMPLT; do
    lacks lifted.s "_${mnemonic}_"
done
without or add eq lt feq flt fadd fmadd shl broadcast_immediate broadcast_xmm broadcast_memory
twins loops.s --isa=less.isa
without xor
twins loops.s --isa=less.isa

without fmadd fmsub fnmadd fnmsub
exits 0 pim-opt --offload=always --remarks --isa=less.isa loops.s
contains err "loop in fused_pd left alone: rvu has no instruction that does 'f"

printf 'vaults = 16\nvpu.registers = 4\nvpu.bytes = 128\n' >small.machine
printf 'vaults = 64\nvpu.registers = 16\nvpu.bytes = 512\n' >large.machine
for machine in small:2048 large:8192; do
    option=--machine=${machine%:*}.machine
    exits 0 pim-opt --offload=always --remarks "$option" loops.s -o lifted.s
    contains err "offloaded at ${machine#*:} bytes"
    pim-as "$option" lifted.s -o lifted.o
    pim-ld driver.o table.o lifted.o -lm -o lifted
    pim-sim --report=/dev/null "$option" ./lifted | cmp - want
done
