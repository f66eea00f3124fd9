#!/bin/bash
# Each mistake in the description of a launched ISA is reported once, with its cause.
# shellcheck source=testsuite/isa/lib.sh
. "$(dirname "$0")/lib.sh"

sed -n '/^isa duo/,/^halt /p' "$top_srcdir/doc/descriptions.md" >duo.isa
pim-isagen --check duo.isa
equal "$(probe --isa=duo.isa - <<<'halt || add c1.v1, c0.v2, c1.v3')" \
    $'00005172000001\tadd c1.v1, c0.v2, c1.v3 || halt'

# changed SED MESSAGE
changed() {
    sed "$1" duo.isa >t.isa
    rejects "$2" pim-isagen --check t.isa
    [ "${3:-}" = often ] || equal "$(grep -c ': error: ' err)" 1
}

changed 's/39:32/39:31/' "bit 31 belongs to both 'work' and 'repeat'"
changed 's/word=56/word=64/' 'bit 56 is in no slot'
changed 's/31:16/31:17/' 'slots of one kind must have one width'
changed '/^next/d' "slot 'branch' needs an entry of all zeros"
changed 's/zero=15:4/zero=16:4/' 'bit 16 is outside the slot, which has 16 bits' often
changed 's/slot=repeat//' 'slot= is missing'
changed 's/capacity=256/capacity=0/' "from 1"
changed 's/c{owner}\./c/' 'the spelling needs {owner}'
changed 's/owners=2/private/' 'a private register needs owners='
changed 's/pc-relative/pc-relative indirect/' 'an indirect relocation is neither pc-relative nor data'
changed 's/relocation=1/relocation=65537/' "from 1 to 65535, not '65537'"
changed 's/pc-relative//' 'jump needs one pc-relative operand, for its target'
changed 's/flow=jump .*/flow=branch lanes=u64 { (void)0 }/' 'its expression must set TAKEN'
changed 's/^add .*unit=[a-z_]*/& flow=halt/' 'add has flow=, which only one slot' often
changed 's/ repeats$//' "operand 'd' has 8 elements, so format 'vvv' needs repeats"
changed 's/elements=8/elements=4/' "'times' goes from 1 to 8, but the registers allow only 0 to 4"
changed 's/role=count/role=element/' 'a register with elements must come before it'
changed 's/count=4 *owners=2/count=2 owners=4/' "type 'vector' has 4 owners, but there are 2 work slots"
changed 's/^operand b .*/& as=a/' "operands 'a' and 'b' are both the variable 'a'"
changed 's/^operand b .*/& role=base/' 'add has an operand with role=base, so it needs memory='

printf 'extend amc\nagain vvv,vvr,rrr op=8 unit=lane_int lanes=u64 { d = a }\n' >t.isa
rejects 'the encodings of add and again overlap' pim-isagen --check t.isa
equal "$(grep -c ': error: ' err)" 1
printf 'extend amc\nagain vvv,vvw unit=lane_int lanes=u64 { d = a }\n' >t.isa
rejects "t.isa:2:11: error: unknown format 'vvw'" pim-isagen --check t.isa
printf 'extend amc\nremove nop\n' >t.isa
rejects "error: slot 'arithmetic' needs an entry of all zeros" pim-isagen --check t.isa
contains err '<built-in amc>:'
contains err 'slot arithmetic '
printf 'extend rvu\nagain rrr unit=int_alu lanes=u64 flow=halt { d = a }\n' >t.isa
rejects "unexpected 'flow='" pim-isagen --check t.isa
