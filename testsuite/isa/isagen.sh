#!/bin/bash
# pim-isagen's command line, and what it makes.
# shellcheck source=testsuite/isa/lib.sh
. "$(dirname "$0")/lib.sh"

pim-isagen --check "$rvu" "$sketches"/*.isa >out
equal "$(cat out)" ""
rejects 'give either --check or --emit=KIND' pim-isagen "$rvu"
rejects 'no input file' pim-isagen --check
rejects "not 'table'" pim-isagen --emit=table "$rvu"
rejects "cannot read 'missing.isa'" pim-isagen --check missing.isa
rejects 'cannot write' pim-isagen --emit=manual -o /dev/full "$rvu"

# A failure leaves no output, not even an older one, and an input is never overwritten.
echo old >stale.c
rejects 'starts with an isa line' pim-isagen --emit=tables -o stale.c - <<<'field op 7:0'
absent stale.c
cp "$rvu" mine.isa
rejects 'is also an input' pim-isagen --emit=tables -o mine.isa mine.isa
cmp "$rvu" mine.isa

# The manual has every entry, and marks exactly the paper's.
pim-isagen --emit=manual -o manual.md "$rvu"
equal "$(grep -c '^### ' manual.md)" "$(grep -cE '^[A-Z]+ .* op=' "$rvu")"
equal "$(awk '/^### /{name=$2} /Origin: paper/{print name}' manual.md | cut -d_ -f3 | xargs)" \
    'LOAD STORE VADD'

# Every example in it assembles to the bytes shown.
tick='`'
sed -n "s/^- Example: $tick\(.*\)$tick is .*/\1/p" manual.md | probe - | cut -f1 >got
sed -n "s/^- Example: .* is $tick\(.*\)$tick/\1/p" manual.md | tr -d ' ' | diff - got

# A bare CR counts as a line.
{ tr '\n' '\r' <"$rvu" && printf 'nonsense\r'; } >cr.isa
rejects "cr.isa:$(($(wc -l <"$rvu") + 1)):1: error" pim-isagen --check cr.isa

# The manual's own example of a description.
sed -n "/^isa toy/,/^add /p" "$top_srcdir/doc/descriptions.md" >toy.isa
equal "$(probe --isa=toy.isa - <<<'add256.w v0_1, v0_2, v3_0' | cut -f1)" 41204003
