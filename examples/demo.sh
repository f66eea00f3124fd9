#!/bin/bash
# Takes saxpy.s and main.c through all five tools, which must be on PATH.
# It works in a temporary directory and leaves nothing behind.

set -euo pipefail

for tool in cc pim-opt pim-as pim-ld pim-objdump pim-sim; do
    command -v "$tool" >/dev/null || { echo "$0: $tool is not on PATH" >&2; exit 1; }
done

examples=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$examples/saxpy.s" "$examples/main.c" "$scratch"
cd "$scratch"

step() {
    printf '\n# %s\n' "$1"
}

run() {
    echo "\$ $*"
    bash -o pipefail -c "$*" 2>&1
}

step "A kernel in x86-64 and RVU assembly, with virtual registers."
run cat saxpy.s

step "Widen its loop and assign its registers."
run pim-opt --vector-size=4096 --remarks saxpy.s -o saxpy.opt.s

step "Assemble it, and link it with a C program."
run pim-as saxpy.opt.s -o saxpy.o
run cc -O2 -c main.c -o main.o
run pim-ld main.o saxpy.o -o saxpy

step "The program holds both kinds of instruction. Here is the widened loop."
run "pim-objdump --disassemble=saxpy --no-show-raw-insn saxpy | grep -A 3 PIM_4096B"

step "Run it and count the work done in memory. It checks every element itself."
run pim-sim ./saxpy 100000

step "The demo passed."
