#!/bin/bash
# amc's text and bits. The bytes are worked out from the description's fields, not by a tool.
# shellcheck source=testsuite/isa/lib.sh
. "$(dirname "$0")/lib.sh"

isa=amc

# encodes TEXT OFFSET BYTES...: the word has those bytes at those offsets, and zeros elsewhere.
encodes() {
    local text=$1 word
    printf -v word '%0128d' 0
    for ((shift = 2; shift < $#; shift += 2)); do
        local at=$((2 * ${*:shift:1})) bytes=${*:shift+1:1}
        word=${word:0:at}$bytes${word:at+${#bytes}}
    done
    equal "$(probe --isa="$isa" - <<<"$text")" "$word"$'\t'"$text"
}

refuses() {
    rejects "$2" probe --isa="$isa" - <<<"$1"
}

encodes 'nop'
# op 8, form 4, d 1, a 2, b 3
encodes 'add s0.r1, s0.r2, s0.r3' 0 080382010000
# op 8, form 5, d and a 96 + 31, and -1 in 20 bits
encodes 'add s3.r31, s3.r31, -1' 36 48ffffffff07
# op 30, form 2, d and c 12, a 16 + 3, b 13, e 5
encodes 'fma s0.v12, s1.v3, s0.v13[5], s0.v12' 0 9e189306a300
# op 49, form 0, d 4 + 1, a 0, b 48 + 15, and the mask 4 + 2 with its present bit
encodes 'fcmplt s1.m1, s0.v0, s3.v15, s1.m2' 12 310a801f00b0
# op 1, form 1, d 32 + 1, cursor 64 + 2, stride 8
encodes 'ld s2.v1, [s2.r2], 8' 30 414242040000
# op 6, form 3, s 1, base 32, index 2: the base decides the slice
encodes 'stfadd s0.v1, [s1.r0, s0.v2]' 18 c60220010000
encodes 'const s1.r1, 0x4004000000000000' 48 430000000000000440
encodes 'repeat 32' 57 003e
encodes 'repeat s2.r4' 57 4088
encodes 'call s0.r31, 128' 59 043e000100
encodes 'mov s0.r0, 1 || la s0.r1, 3 || repeat 2 || halt' 0 410101 6 070203 57 0002 59 01

# Atoms go to their slices in whatever order they are written.
equal "$(probe --isa=amc - <<<'HALT||ld s1.v0,[s1.r0]||const s1.r1,2.5||iota s3.v0' | cut -f2)" \
    'iota s3.v0 || ld s1.v0, [s1.r0] || const s1.r1, 0x4004000000000000 || halt'

refuses 'mov s1.r0, 1 || mov s1.v0, 2' \
    ':1:17: error: mov needs the arithmetic slot of slice 1, which mov has'
refuses 'halt || jump 0' ':1:9: error: no branch slot is left for jump'
refuses 'mov s0.r32, 1' "there is no register 's0.r32': the last scalar is s3.r31"
refuses 'mov s4.v0, 1' "there is no register 's4.v0'"
refuses 'fadd s0.v0, s0.v1, 4' "expected a vector such as s0.v0 or a scalar such as s0.r0, not '4'"
refuses 'ld s0.v0, [s0.r0], s0.v1' ":1:20: error: expected a constant or a scalar such as s0.r0, not"
refuses 'ld s0.v0, [s0.r0' "expected ']'"
refuses 'ld s0.v0, [s0.r0], 8,' 'an operand is missing'
refuses 'jump 8' ':1:6: error: distance 8 is misaligned'
refuses 'repeat 33' 'repeats 33 is out of range: 1 to 32'
refuses 'nop ||' ':1:7: error: an instruction is missing'

# Every example in the manual assembles to the bytes shown.
pim-isagen --emit=manual "$top_srcdir/isa-spec/amc.isa" |
    sed -nE 's/.*\x60([^\x60]*)\x60 is \x60([0-9a-f ]*)\x60.*/\1\t\2/p' >examples
[ "$(wc -l <examples)" -gt 200 ] || fail 'the manual lacks examples'
cut -f1 examples | probe --isa=amc - | cut -f1 | sed -E 's/^(00)*//; s/(00)*$//' >got
cut -f2 examples | tr -d ' ' | sed -E 's/^(00)*//; s/(00)*$//' | diff - got

# A new instruction is one line, and takes the highest free code in each of its forms.
sed -n '/^ *extend amc/,/^$/p' "$top_srcdir/doc/amc.md" >mean.isa
pim-isagen --check mean.isa
isa=mean.isa
encodes 'fmean s0.v0, s0.v1, s0.v2 || halt' 0 3f000101 59 01
encodes 'fmean s1.r0, s1.r0, s1.r0' 12 3f412010
refuses 'fsqrt s0.v0, s0.v1' "unknown instruction 'fsqrt'"
