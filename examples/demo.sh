#!/bin/bash
# A tour of the tools, which must be on PATH. It leaves nothing behind.
# shellcheck source=examples/lib.sh
. "$(dirname "$0")/lib.sh"

bash "$examples/by-hand.sh"

step "Now a plain C program."
run cat fade.c

step "pim-cc takes the place of cc, and moves loops into memory."
run "pim-cc -O3 fade.c -o fade && ./fade"
expect '^mean brightness: 151\.500$'

step "What does that gain? Build it with and without PIM, and time fade() in both. main stays on the host."
run pim-compare --region=fade --exclude=main -- -O3 -march=native -fno-inline fade.c
expect '^Output and exit status (0) are identical'
expect '^ *PIM instructions  *0  *[1-9]'

step "The demo passed."
