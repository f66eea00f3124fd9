#!/bin/bash
# Options are never abbreviated, and a near miss gets a suggestion.

# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

echo nop | as -o a.out
rejects "unknown option '--sym'; did you mean '--syms'?" pim-objdump --sym
rejects "unknown option '--vers'" pim-objdump --vers
rejects "option '--syms' takes no value" pim-objdump --syms=1
rejects "option '-j' needs a value" pim-objdump -d -j

pim-objdump -d -j .text >expected
pim-objdump -dj.text | cmp - expected
pim-objdump -d --section=.text | cmp - expected
pim-objdump -d --section .text | cmp - expected

cp -- a.out -dr
exits 0 pim-objdump -d -- -dr
contains out '-dr:     file format'
