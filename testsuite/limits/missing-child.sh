#!/bin/bash
# A child tool that is missing, or is killed, is named.
# shellcheck source=testsuite/limits/lib.sh
. "$(dirname "$0")/lib.sh"

pim-as pim.s -o pim.o
printf '%s\n' 'extend rvu' 'VMINE rrr lanes=u32 unit=int_alu { d = a * 2 + b }' >my.isa
as="cannot run 'no-such-as': No such file" cc="cannot run 'no-such-cc': No such file"

export PIM_AS=no-such-as
for source in pim.s device.s; do
    refused 1 "$as" pim-as $source -o made/out
    refused 1 "$as" pim-opt $source -o made/out
done
refused 1 "$as" pim-cc main.c -o made/out
refused 2 "$as" pim-compare --json=made/out -- main.c
unset PIM_AS

export PIM_CC=no-such-cc
refused 1 "$cc" pim-ld pim.o -o made/out
refused 1 "$cc" pim-cc main.c -o made/out
refused 1 "$cc" pim-as --isa=my.isa pim.s -o made/out
refused 1 "$cc" pim-isagen --check my.isa
refused 2 "$cc" pim-compare --json=made/out -- main.c
refused 2 "$cc" pim-compare --vary=arg=1,2 -- main.c
unset PIM_CC

mkdir alone
cp "$(command -v pim-cc)" "$(command -v pim-compare)" alone
refused 1 "cannot run 'pim-opt'" env PATH=/nowhere alone/pim-cc -c pim.s -o made/out
rm alone/pim-cc
refused 2 "cannot run 'pim-cc'" env PATH=/nowhere alone/pim-compare -- main.c
refused 125 "cannot run './nothing'" pim-sim --json=made/out ./nothing

script killed <<<'kill -KILL $$'
PIM_AS=./killed refused 1 'signal 9, Killed' pim-as device.s -o made/out
PIM_CC=./killed refused 1 'signal 9, Killed' pim-ld pim.o -o made/out
PIM_CC=./killed refused 1 'signal 9, Killed' pim-cc main.c -o made/out
env --ignore-signal=CHLD pim-as pim.s
