#!/bin/bash
# The buffer limits a kernel, and not how many kernels a program has.
# shellcheck source=testsuite/launch/lib.sh
. "$(dirname "$0")/lib.sh"

make_try
for n in $(seq 60); do
    printf '.globl k%d\nk%d: mov s0.r1, %d\n.rept 400\nrepeat 2\n.endr\n' "$n" "$n" "$n"
    echo 'st s0.r1, [s0.r0] || halt'
done | device many
pim-ld try.o many.o -o try
every_way 0 ./try k59 0 1
equal "$(cat out)" "59 0 0 0"
