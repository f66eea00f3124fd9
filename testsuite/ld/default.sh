#!/bin/bash
# Objects alone make a.out, which stock tools can read and strip.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel one
host one
quietly pim-ld main.o one.o
prints '2 4 6 8' ./a.out
readelf -SW a.out >sections
equal "$(grep -c '\.pim\.text' sections)" 1
quietly strip a.out
prints '2 4 6 8' ./a.out
equal "$(count_notes a.out)" 1

# The C library, named by hand, still comes after the simulator that wraps it.
quietly pim-ld main.o one.o -lc
readelf -d a.out | grep NEEDED | sed -n 1p >first
contains first libpimsim
