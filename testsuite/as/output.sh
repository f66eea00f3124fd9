#!/bin/bash
# A failure leaves no output, not even an older one, and no temporary file.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

mkdir tmp
export TMPDIR=$PWD/tmp
echo PIM_FENCE >good.s
pim-as good.s -o out.o
pim-as good.s -o - | cmp - out.o
refuses in.s:1: <<<'PIM_FENCE 1'
pim-as good.s -o out.o
refuses in.s:1: <<<bogus

pim-as good.s -o /dev/null
rejects 'No space left' pim-as good.s -o /dev/full
rejects "cannot write 'nowhere/out.o'" pim-as good.s -o nowhere/out.o
rejects 'overwrite the input' pim-as good.s -o ./good.s
contains good.s PIM_FENCE
equal "$(ls -A tmp)" ''
