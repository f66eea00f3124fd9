#!/bin/bash
# A mistake is reported once, at its place in the user's file.
# shellcheck source=testsuite/extend/lib.sh
. "$(dirname "$0")/lib.sh"

# wrong MESSAGE STATEMENT...
wrong() {
    extension my.isa "${@:2}"
    rejects "$1" pim-isagen --check my.isa
}

wrong "my.isa:2:8: error: there is no instruction 'VMULL' to remove; did you mean 'VMUL'?" \
    'remove VMULL'
wrong 'my.isa:2:1: error: the encodings of VADD and X overlap' \
    'X rrr op=0x20 lanes=u32 unit=int_alu { d = a }'
wrong 'VADD is here; to replace it, remove it first' 'VADD rrr lanes=u32 unit=int_alu { d = a }'
wrong "my.isa:2:8: error: 'rrr' is defined twice" 'format rrr "" bits=op'
wrong 'my.isa:2:1: error: extend comes first' 'extend rvu'
echo 'extend vru' >my.isa
rejects "my.isa:1:8: error: expected rvu" pim-isagen --check my.isa

extension my.isa 'X rrr lanes=u32,u64 unit=int_alu {' '    d = a;' '    d += typo }' \
    'Y rrr lanes=u32 unit=int_alu { d = lane_min(a, b) }' \
    'Z rrr lanes=u32 unit=int_alu { d = nothing(a) }'
echo nop >host.s
for compiler in gcc clang; do
    command -v $compiler >/dev/null || continue
    PIM_CC=$compiler rejects 'my.isa:4:10: error: ' pim-as --isa=my.isa host.s
    contains err '    d += typo }'
    equal "$(grep -o '^my.isa:[0-9]*' err | xargs)" 'my.isa:4 my.isa:5 my.isa:6'
    absent a.out
done

extension my.isa 'X rrr lanes=u32 unit=int_alu run=rvu_load' 'Y rrr lanes=u32 unit=int_alu run=mine' \
    'Z rrr folds=VADD'
binary main X --isa=my.isa
rejects 'my.isa:2:1: error: run=rvu_load needs operands and lanes like those of LOAD' pim-ld main.o
contains err "my.isa:3:1: error: the simulator has no function 'mine'"
contains err 'my.isa:4:1: error: to run, Z needs just a result and a source'
