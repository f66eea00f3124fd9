#!/bin/bash
# Files that name themselves, or one another too deeply.
# shellcheck source=testsuite/limits/lib.sh
. "$(dirname "$0")/lib.sh"

echo '.include "b.s"' >a.s
printf '%s\n' "$add" '.include "a.s"' >b.s
refused 1 "a.s:1:1: error: 'b.s' includes itself without end" pim-as a.s -o made/out
refused 1 'includes itself without end' pim-opt a.s -o made/out

printf '%s\n' '.ifndef seen' 'seen = 1' '.include "guarded.s"' "$add" .endif >guarded.s
pim-as guarded.s
printf '%s\n' '.if 1' '.include "unguarded.s"' .endif >unguarded.s
PIM_LIMITS=as-memory=8M refused 1 'as-memory=8M' pim-as unguarded.s -o made/out
echo '.include "/dev/zero"' >zero.s
PIM_LIMITS=as-memory=8M refused 1 'as-memory=8M' pim-as zero.s -o made/out

for i in {0..200}; do
    echo ".include \"$((i + 1)).s\"" >"$i.s"
done
echo nop >201.s
pim-as 1.s
refused 1 '200.s:1:1: error: files are included too deeply (the limit is include-depth=200' \
    pim-as 0.s -o made/out
PIM_LIMITS=include-depth=201 pim-as 0.s

for i in {160..200}; do
    echo ".include \"$((i + 1)).s\"" >>"$i.s"
done
refused 1 'expansion=32M' pim-as 160.s -o made/out

echo @second >first
echo @first @first >second
refused 1 'response files' pim-as @first -o made/out
