#!/bin/bash
# --coverage counts, and its files are where gcov looks for them.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"
need_program gcov

export PIM_CC=gcc
mkdir objects
pim-cc "${lifting[@]}" --coverage -c add.c -o objects/add.o
pim-cc --coverage main.c objects/add.o -o program
equal "$(./program)" 42
gcov -t objects/add.o >counts
grep -Eq '^ *5000: *5:' counts || fail "wrong counts: $(cat counts)"
[ -f program-main.gcda ]
