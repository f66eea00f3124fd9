#!/bin/bash
# The odd targets fit the language. The bytes are worked out from the descriptions.
# shellcheck source=testsuite/isa/lib.sh
. "$(dirname "$0")/lib.sh"

# encodes SKETCH TEXT BYTES [PRINTED]
encodes() {
    equal "$(probe --isa="$sketches/$1.isa" - <<<"$2")" "${3// /}"$'\t'"${4:-$2}"
}

refuses() {
    rejects "$3" probe --isa="$sketches/$1.isa" - <<<"$2"
}

encodes aim 'WR_GB 64 3 255' 'e2870100 ff000000 00000000 00000000'
encodes aim 'mac_sbk  1 0x80000000	15 16383' '0a000000 00000080 ffff0300 00000000' \
    'MAC_SBK 1 2147483648 15 16383'
encodes aim 'AF 1 relu' '0c000000 01000000 03000000 00000000'
refuses aim 'WR_GB 0 3 255' ':1:7: error: count 0 is out of range: 1 to 1024'
refuses aim 'WR_GB 1 3' 'an operand is missing: WR_GB takes n g m'
refuses aim 'WR_GB 1 3 4 5' ":1:13: error: unexpected '5'"
refuses aim 'AF 1 step' "expected one of sigmoid|tanh|gelu|relu|leaky_relu, not 'step'"

# 0x12345678 is 0, 0x48, 0x34 and 0x5678 in pieces of 1, 8, 6 and 16 bits.
encodes split 'add r1, r2, 305419896' 'd1 7856 48 22 18'
encodes split 'sub r23, r0, -1073741824' '02 0000 00 e0 16'
encodes split 'lw r3, -4(r4)' 'fe 0000 f8 64 20'
refuses split 'lw r3, 6(r4)' 'offset 6 is misaligned: -8192 to 8188 in steps of 4'
refuses split 'lw r24, 0(r4)' 'register 24 is out of range: 0 to 23'
