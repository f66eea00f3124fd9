#!/bin/bash
# A program without PIM code is the one that cc links.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

echo 'int main(void) { return 0; }' | cc -x c -c - -o main.o
cc main.o -o expected
quietly pim-ld main.o -o program
cmp expected program
