#!/bin/bash
# Each mistake in a description is reported with its place and its cause.
# shellcheck source=testsuite/isa/lib.sh
. "$(dirname "$0")/lib.sh"

cat >base.isa <<'EOF'
isa toy revision=1 word=32
mnemonic "{name}{bytes}.{lane}"
field op 5:0
field bytes 6 values=8,16
field lane 7 values=w:32,x:64
type vreg vector "v{vault}_{index}" vault=2 index=2
type small integer signed relocation=1
operand d vreg 11:8 writes
operand a vreg 15:12 reads
operand b vreg 19:16 reads
operand k vreg 23:20 reads present=24
operand i small 31:16
format rrr "{d}, {a}, {b}" bits=op,bytes,lane,d,a,b zero=31:20
format rri "{d}, {a}, {i}" bits=op,bytes,lane,d,a,i
add rrr op=1 lanes=u32 unit=alu does=add { d = a + b }
add rri op=2 lanes=u32 unit=alu { d = a + i }
EOF
pim-isagen --check base.isa

# bad LINE:COLUMN MESSAGE LINE...: the lines, from 17 on, have just that one mistake.
bad() {
    { cat base.isa && printf '%s\n' "${@:3}"; } >t.isa
    only "$1" "$2"
}

only() {
    rejects "t.isa:$1: error: $2" pim-isagen --check t.isa
    equal "$(grep -c ': error: ' err)" 1
}

rest='lanes=u32 unit=alu { d = a }'
head='bits=op,bytes,lane'

bad 17:1 'the encodings of add and sub overlap: the word 0x00000001 matches both' \
    "sub rrr op=1 $rest"
contains err 't.isa:15:1: note: add is here'
bad 19:1 'the encodings of add and neg overlap: the word 0x00ab0002 matches both' \
    'field sub 31:16' "format rr \"{d}, {a}\" $head,d,a,sub" "neg rr op=2 sub=0xab $rest"
bad 17:1 "format 'f' does not account for bits 15:12,31" "format f \"{d}\" $head,d zero=30:16"
bad 17:37 "operand 'a' is in the bits but not in the syntax" \
    "format f \"{d}\" $head,d,a zero=31:16"
bad 17:17 "operand 'a' is in the syntax but not in the bits" \
    "format f \"{d}, {a}\" $head,d zero=31:12"
bad 17:1 'sub has no meaning' 'sub rrr op=3 lanes=u32 unit=alu'
bad 17:1 'sub has no meaning' 'sub rrr op=3 lanes=u32 unit=alu { }'
bad 17:1 'sub has more than one meaning' "sub rrr op=3 run=f $rest"

# Things said twice.
bad 17:7 "'op' is defined twice" 'field op 3:0'
contains err 't.isa:3:7: note: the first definition is here'
bad 17:9 "'op' is defined twice" 'operand op small 3:0'
bad 17:6 "'small' is defined twice" 'type small integer signed'
bad 17:8 "'rrr' is defined twice" 'format rrr "" bits=op zero=31:6'
bad 17:14 'op= is given twice' "sub rrr op=3 op=4 $rest"
bad 17:17 "operand 'd' is in the syntax twice" "format f \"{d}, {d}\" $head,d"
bad 17:1 'both add and sub have does=add for the same lanes' "sub rrr op=3 does=add $rest"
bad 17:34 "type 'small' already has relocation 1" 'type t integer signed relocation=1'
bad 17:24 "'A' repeats 'a'" 'type t choice values=a,A'
bad 17:1 'a description has only one isa line' 'isa other revision=1 word=32'

# Fields on top of each other.
bad 17:42 "bit 16 belongs to both 'b' and 'i'" "format f \"{b}, {i}\" $head,b,i"
bad 17:42 "bit 11 belongs to both 'd' and 'zero'" "format f \"{d}\" $head,d zero=31:11"
bad 17:13 'the pieces 7:4 and 5:0 share bits' 'field f 7:4,5:0'

# Text with two readings.
bad 17:1 'two entries are spelt add' "ADD rrr op=3 $rest"
bad 18:1 'two entries are spelt add' "format f \"{d}, {a}, {k}\" $head,d,a,k zero=19:16,31:25" \
    "add f op=3 $rest"
bad 17:17 "'a' cannot be told from the optional 'k' before it" "format f \"{k}, {a}\" $head"
bad 17:16 "'k' is optional, so only commas" "format f \"{d} {k}\" $head"
bad 17:14 'nothing separates these operands' "format f \"{d}{a}\" $head"

# Names, numbers and widths.
bad 17:5 "unknown format 'rr'; did you mean 'rrr'?" "sub rr op=3 $rest"
bad 17:11 "unknown type 'verg'; did you mean 'vreg'?" 'operand z verg 3:0 reads'
bad 17:14 "unexpected 'dose='; did you mean 'does'?" "sub rrr op=3 dose=sub $rest"
bad 17:7 "unknown format 'f'" 'feild f 3:0'
contains err "did you mean 'field'?"
bad 17:20 "unknown instruction 'ad'; did you mean 'add'?" 'sum rrr op=3 folds=ad'
bad 17:12 "expected a number from 0 to 63, not '64'" "sub rrr op=64 $rest"
bad 17:12 "'010' has a leading zero" "sub rrr op=010 $rest"
bad 17:1 'op= is missing' "sub rrr $rest"
bad 17:1 'unit= is missing' 'sub rrr op=3 lanes=u32 { d = a }'
bad 17:1 "the field 'lane' has no value for 16 bits" 'sub rrr op=3 lanes=u16 unit=alu run=f'
bad 17:24 'two lane types have 32 bits' 'sub rrr op=3 lanes=u32,f32 unit=alu run=f'
bad 17:9 "expected a number from 0 to 31, not '32'" 'field f 32:0'
bad 17:9 'the high bit comes first: write 3:0' 'field f 0:3'
bad 17:16 "type 'vreg' takes at least 4 bits, not 3" 'operand z vreg 2:0 reads'
bad 17:1 "operand 'z' needs reads, writes or both" 'operand z vreg 3:0'
bad 17:1 "field 'lane' is in the mnemonic but not in the bits" 'format f "" bits=op,bytes zero=31:7'
bad 18:16 'host memory takes 80 bits in a row' 'type addr host-memory' 'operand m addr 31:0 reads'

# The text itself. A comment mark in a string or in code, and a quote in a comment, are harmless.
bad 17:7 'this string is never closed' 'group "Moves'
bad 17:14 'this brace is never closed' 'sub rrr op=3 { d = a'
bad 17:6 'stray byte 0xc2' $'field\xc2\xa0f 3:0'
bad 20:1 "op= is missing" "sub rrr op=3 \\ # it's \"" ' lanes=u32 unit=alu { if (a) {' \
    " d = '#'; } } \"#1\"" "mul rrr $rest"

# One mistake is one error, however much depends on it; separate ones are all reported.
bad 17:8 'expected vector, register' 'type t vetcor' 'operand z t 11:8 reads' \
    "format f \"{z}\" $head,z zero=31:12" "sub f op=3 $rest" 'sum rrr op=4 folds=sub'
printf '%s\n' 'field f 0:3' 'field g 99' | cat base.isa - >t.isa
rejects 't.isa:18:9: error' pim-isagen --check t.isa
contains err 't.isa:17:9: error'

: >t.isa
only 1 'the description has no instructions'
tail -n +2 base.isa >t.isa
only 1:1 'a description starts with an isa line'
sed 's/word=32/word=30/' base.isa >t.isa
only 1:25 'a word is a whole number of bytes'
