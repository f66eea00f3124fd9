#!/bin/bash
# Takes a hand-written kernel, saxpy.s, through the five tools that lie under pim-cc.
# shellcheck source=examples/lib.sh
. "$(dirname "$0")/lib.sh"

step "saxpy.s mixes x86-64 and RVU assembly. Widen its loop and assign its registers."
run pim-opt --vector-size=4096 --remarks saxpy.s -o saxpy.opt.s

step "Assemble it, and link it with a C program."
run pim-as saxpy.opt.s -o saxpy.o
run cc -O2 -c main.c -o main.o
run pim-ld main.o saxpy.o -o saxpy

step "The program holds both kinds of instruction. Here is the widened loop."
run "pim-objdump --disassemble=saxpy --no-show-raw-insn saxpy | grep PIM_4096B"

step "Run it and count the work done in memory. It checks every element itself."
run pim-sim ./saxpy 100000
