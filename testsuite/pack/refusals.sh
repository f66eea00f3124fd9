#!/bin/bash
# What cannot be packed safely is an error with its place, and there is no output.

# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

# refuses MESSAGE LINE...
refuses() {
    printf '%s\n' "${@:2}" >bad.s
    rejects "$1" pim-opt --isa=amc bad.s -o packed.s
    absent packed.s
}

two=('add s0.r1, s0.r1, 1' 'add s1.r1, s1.r1, 1')
moves='error: this jump counts on where the words are'
refuses "bad.s:1:1: $moves" 'jump .+128' "${two[@]}" halt
refuses "bad.s:1:1: $moves" 'jump next+64' next: "${two[@]}" halt
refuses "bad.s:2:1: $moves" '.set there, next+64' 'jump there' next: "${two[@]}" halt
refuses "bad.s:2:1: $moves" '.SET there, next+64' 'jump there' next: "${two[@]}" halt

refuses 'bad.s:2:1: error: add runs in slice 0, so it cannot read s1.r1' \
    'mul s1.r1, s1.r1, 2' 'add s0.r1, s1.r1, 1'
contains err 'bad.s:1:1: note: mul writes s1.r1 here'

refuses 'bad.s:1:1: error: ret leaves' 'fdiv s0.r1, s0.r1, s0.r2 || ret s0.r31'

refuses 'bad.s:4:1: error: add reads s0.r1' \
    '.macro step' 1: 'mul s0.r1, s0.r1, 2' 'add s0.r1, s0.r1, 1' .endm step
contains err 'bad.s:6:1: note: no wait can be put inside this'
