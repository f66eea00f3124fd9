#!/bin/bash
# Every reader refuses an input that is endless or too large.
# shellcheck source=testsuite/limits/lib.sh
. "$(dirname "$0")/lib.sh"

pim-as pim.s -o pim.o
truncate -s 2G sparse.s
refused 1 "cannot read 'sparse.s': it is too long (the limit is file=1G" pim-as sparse.s -o made/out

export PIM_LIMITS=stream=64K
long='it is too long (the limit is stream=64K'
refused 1 "cannot read '/dev/zero': $long" pim-as /dev/zero -o made/out
refused 1 "$long" pim-as -o made/out </dev/zero
refused 1 "$long" pim-as @/dev/zero -o made/out
refused 1 "$long" pim-as --isa=/dev/zero pim.s -o made/out
refused 1 "$long" pim-opt /dev/zero -o made/out
refused 1 "$long" pim-opt --tuning=/dev/zero pim.s -o made/out
refused 1 "$long" pim-cc -c -x assembler /dev/zero -o made/out
refused 1 "$long" pim-isagen --emit=manual /dev/zero -o made/out
refused 1 "$long" pim-objdump -d - </dev/zero
refused 1 "$long" pim-objdump -d --annotate=/dev/zero pim.o
refused 1 'not a regular file' pim-objdump -d /dev/zero
refused 125 "$long" pim-sim --machine=/dev/zero --json=made/out true
refused 125 "$long" pim-sim --replay=/dev/zero --isa=aim --json=made/out
refused 125 'this line has over' pim-sim --replay=/dev/zero --request-size=64 --memory-trace=made/out
refused 2 "$long" pim-compare --stdin=/dev/zero --json=made/out -- main.c
printf '%65535s\n' '' | pim-as
printf '%65536s\n' '' | refused 1 "$long" pim-as -o made/out

refused 125 'vaults must be a power of two from 1 to' pim-sim --set=vaults=4294967296 true
printf '%s\n' '.rept 5000' "$add" .endr >many.s
PIM_LIMITS=memory=500K refused 1 'the input needs too much memory (the limit is memory=500K' \
    pim-as many.s -o made/out

# A message leaves out a line that is too long to read.
printf '%100000s%s\n' '' "$add, 1, 2" >wide.s
refused 1 'wide.s:1:' pim-as wide.s -o made/out
[ "$(wc -c <err)" -lt 1000 ]

for bad in file=0 file=1X file=-1 file= file=9999999T; do
    PIM_LIMITS=$bad refused 1 'PIM_LIMITS: file takes a number' pim-as pim.s -o made/out
done
PIM_LIMITS=size=1 refused 125 'one of the names memory, file' pim-sim true
