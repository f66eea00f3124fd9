#!/bin/bash
# Extensions, revisions and a user's own launched ISA need nothing but their descriptions.

# shellcheck source=testsuite/ld/device.sh
. "$(dirname "$0")/device.sh"

# Two versions of an extension, and the base, in one kernel.
for factor in 2 3; do
    printf '%s\n' 'extend amc' "scale rr unit=lane_int lanes=u64 { d = $factor * a }" >scale.isa
    printf '%s\n' '.globl f'$factor "f$factor: scale s0.r1, s0.r1" 'repeat 2' 'ret s0.r31' |
        pim-as --isa=./scale.isa - -o "f$factor.o"
done
device k <<<'function k; mov s0.r1, 7; repeat 2; call s0.r31, f2; call s0.r31, f3; answer'
launcher k
ar rcs libscale.a f2.o f3.o
gives '42;' main.o k.o libscale.a

# The same object, claiming a later revision.
offset=$((0x$(readelf -SW k.o | sed -n 's/.*\.note\.pim *NOTE *[0-9a-f]* \([0-9a-f]*\).*/\1/p')))
cp k.o later.o
printf '\143' | dd of=later.o bs=1 seek=$((offset + 20)) conv=notrunc status=none
refused "'later.o' uses revision 99 of amc, but" main.o later.o libscale.a

# Six bytes to a word, no slots, and a relocation that holds a number.
cat >small.isa <<'END'
isa small  revision=1  word=48  model=launched  elf=0x1234  capacity=3  "One instruction to a word"
field major 47:40
type gpr       register  "r{index}"  count=24
type constant  integer   signed  relocation=1
type distance  integer   signed  scale=6  relocation=2  pc-relative
type pointer   integer   unsigned  relocation=3  data=2
operand d       gpr       39:35  writes
operand number  constant  3:0,11:8
operand target  distance  7:0
format ri     "{d}, {number}"  bits=major,d,number  zero=34:12,7:4
format label  "{target}"       bits=major,target    zero=39:8
set   ri     major=1  unit=lane_int  lanes=u64  { d = (uint64_t)number }
skip  label  major=2  unit=branch    lanes=u64  flow=branch  { TAKEN = 1 }
END
small() {
    pim-as --isa=./small.isa - -o "$1.o"
}
small first <<<'.globl k; k: set r1, n + 1; skip far; .data; .short far, n'
small second <<<'.globl far, n; set r0, 0; far: set r2, 0; n = 126'
exits 0 pim-ld main.o first.o second.o -o program
contains err "can run off the end of section '.text' of 'first.o'"
pim-objdump -d -j .pim.image --no-show-raw-insn program >code
contains code 'set r1, 127'
grep -q 'skip.*far' code || fail "the branch misses: $(cat code)"
objcopy -O binary -j .data program data
equal "$(tail -c 4 data | od -An -tu2 | xargs)" '18 126'

small second <<<'.globl far, n; far: set r2, 0; n = 127'
refused "'first.o' (in 'k') cannot reach 'n'" main.o first.o second.o
small second <<<'.globl far, n; far: set r2, 0; n = -1'
refused "cannot hold 'n'" main.o first.o second.o
small second <<<'.globl far, n; far: set r2, 0; .data; n: .byte 0'
refused "needs 'n' as a constant" main.o first.o second.o
small second <<<'.globl far, n; far: set r2, 0; set r3, 0; n = 1'
refused 'has 4 words with all that it can reach, but the instruction buffer of small holds 3' \
    main.o first.o second.o
device other <<<'function other; jump far'
refused "refers to 'far' in 'second.o', which is code for another ISA" main.o first.o second.o other.o
