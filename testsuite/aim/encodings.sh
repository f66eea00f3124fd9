#!/bin/bash
# Every entry of aim has the bytes that were worked out by hand, and survives a round trip.
# shellcheck source=testsuite/isa/lib.sh
. "$(dirname "$0")/../isa/lib.sh"

# Bytes 0, 1-2, 3-5, 6-9, 10-11 and 12-15, then the text.
cat >table <<'EOF'
01 0000 020100 78563412 0900 ff3f0000  AiM WR_SBK 0x102 0x12345678 9 16383
02 3f00 020100 0f000000 0000 00000000  AiM WR_GB 64 0x102 15
03 0000 040000 ffffffff 0000 00000000  AiM WR_BIAS 4 0xffffffff
04 0100 000000 00000000 0000 00000000  AiM WR_AFLUT 2
05 0000 080000 00000080 0000 00000000  AiM RD_MAC 8 0x80000000
06 0000 ffff00 01000000 0000 00000000  AiM RD_AF 65535 1
07 0000 140000 02000000 0f00 05000000  AiM RD_SBK 20 2 15 5
08 0200 000000 04000000 0500 06000000  AiM COPY_BKGB 3 4 5 6
09 0000 000000 07000000 0800 00010000  AiM COPY_GBBK 1 7 8 256
0a 1f00 000000 00010000 0100 02000000  AiM MAC_SBK 32 256 1 2
0b 3f00 000000 ffffffff 0000 ff030000  AiM MAC_ABK 64 0xffffffff 1023
0c 0000 000000 0f000000 0000 00000000  AiM AF 15
0d 0100 000000 0f000000 0000 03000000  AiM EWMUL 2 15 3
0e 0001 080000 0c000000 0000 00000000  AiM EWADD 257 8 12
0f 0000 070000 08000000 0000 05000000  AiM WR_ABK 7 8 5
10 0000 000000 00000000 0000 00000000  AiM EOC
11 0000 000000 00000000 0000 00000000  AiM SYNC
20 0000 000000 1f000000 0200 08000000  W MEM 31 2 8
21 0000 000000 01000000 0300 09000000  R MEM 1 3 9
22 0000 070000 00000000 0000 00000000  W GPR 7
23 0000 000100 00000000 0000 00000000  R GPR 256
24 0000 020000 07000000 0000 00000000  W CFR 2 7
25 0000 010000 00000000 0000 00000000  R CFR 1 0
30 0300 050000 17002000 0000 00000000  AiM PUT_GPR 5, [rdi+32], 4
31 ffff 000000 360e0000 0000 00000000  AiM GET_GPR [rsi+rcx*8], 0, 65536
32 3f00 670200 11000000 0000 00000000  AiM PUT_ROW rdi, rsi, rdx, [rcx], 64
33 0000 980a00 10000000 0000 00000000  AiM GET_ROW [rax], r8, r9, r10, 1
EOF
cut -c40- table >all.s
equal "$(wc -l <all.s)" "$(grep -c 'run=' "$top_srcdir/isa-spec/aim.isa")"
probe --isa=aim all.s >probed
diff <(cut -c-38 table | tr -d ' ') <(cut -f1 probed)

# The prefix that traces may have changes nothing, and nor does letter case.
sed 's/AiM /aim isr_/' all.s | probe --isa=aim - | diff probed -

records() {
    pim-as --isa=aim --syntax="$2" "$1" -o records.o
    objdump -s -j .pim.text records.o
}
records all.s intel >first
for syntax in att intel; do
    pim-objdump -d -M "$syntax" --no-show-raw-insn records.o | grep -oE '\b(AiM|[RW]) .*' >again.s
    records again.s "$syntax" | diff first -
done

pim-isagen --emit=manual -o manual "$top_srcdir/isa-spec/aim.isa"
contains manual 'AiM [ISR_]MAC_ABK n mask row'

# A second word is part of the mnemonic, so a mnemonic cannot be another's first word.
cat >words.isa <<'EOF'
isa words revision=1 word=8 "Words"
field op 7:0
format one "" bits=op
format two "" bits=op mnemonic="GO {name}"
GO   one op=1 unit=none run=go
HOME two op=2 unit=none run=go
EOF
rejects "the first word of GO HOME is a whole mnemonic" pim-isagen --check words.isa
for spelling in 'GO  {name}' '[GO] {name}' 'GO [{name}]' 'GO [ON{name}' 'GO ON {name}'; do
    sed "s/GO {name}/$spelling/" words.isa >bad.isa
    rejects "bad.isa:4:" pim-isagen --check bad.isa
done
