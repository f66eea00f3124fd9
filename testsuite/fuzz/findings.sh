#!/bin/bash
# What the fuzz targets have found, each with the result that is right.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

# The smallest word there can be, alone in its section.
printf '%s\n' 'isa tiny revision=1 word=8' 'field op 3:0' 'type small integer signed' \
    'operand n small 7:4' 'format i "{n}" bits=op,n' 'poke i op=1 unit=none run=tiny_poke' >tiny.isa
printf '%s\n' 'poke 3' '.section .text.other' 'poke 1 - 3' | pim-as --isa=tiny.isa -o tiny.o
equal "$(pim-objdump -d tiny.o | grep -o 'poke.*' | xargs)" 'poke 3 poke -2'
