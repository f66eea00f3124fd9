#!/bin/bash
# A failure leaves no output, old or new; inputs and devices are left alone.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel one
host one
export TMPDIR=$PWD/tmp
mkdir tmp

echo old >program
rejects 'undefined reference' pim-ld main.o -Map map -o program
absent program
absent map
rejects missing.o pim-ld main.o missing.o
rejects 'no input files' pim-ld
rejects 'nowhere/program' pim-ld main.o one.o -o nowhere/program

cp one.o kept.o
rejects "'one.o' is both an input and an output" pim-ld main.o one.o -o ./one.o
cmp one.o kept.o

quietly pim-ld main.o one.o -o /dev/null
rejects 'No space left' pim-ld main.o one.o -o /dev/full
[ -c /dev/null ]
[ -c /dev/full ]

pim-ld main.o - -o - <one.o >piped
chmod +x piped
prints '2 4 6 8' ./piped
equal "$(ls tmp)" ""
