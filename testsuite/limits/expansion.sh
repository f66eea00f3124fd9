#!/bin/bash
# Assembly that expands without end is refused, for the host, with PIM code, and for a device.
# shellcheck source=testsuite/limits/lib.sh
. "$(dirname "$0")/lib.sh"

# bomb MESSAGE LINE...
bomb() {
    local start
    printf '%s\n' "${@:2}" >body.s
    for start in nop "$add" '.isa amc'; do
        { echo "$start" && cat body.s; } >bomb.s
        refused 1 "$1" pim-as bomb.s -o made/out
    done
}

bomb 'macros nested too deeply' '.macro m' m m .endm m
bomb 'bomb.s:3:1: error: the source expands to too many statements here (the limit is expansion=32M' \
    '.rept 100000' '.rept 100000' .endr .endr
refused 1 'expansion=32M' pim-opt bomb.s -o made/out
refused 1 'expansion=32M' pim-cc -c bomb.s -o made/out
bomb 'expansion=32M' '.rept 1 << 40' nop .endr
mapfile -t nest < <(yes $'.irp x,1,2,3,4,5,6\n.irpc y,123456' | head -10 && yes .endr | head -10)
bomb 'expansion=32M' "${nest[@]}"
for size in '.skip 1<<40' '.fill 0x10000000, 8' '.org 99999999999' '.data; .zero 0x7fffffff'; do
    bomb 'error: the object would be too large (the limit is file=1G' "$size"
done
bomb 'nested too deeply' ".long $(printf '(%.0s' {1..100000})1"

# Only GNU as can tell with these. Low limits make them quick.
PIM_LIMITS=as-memory=32M bomb 'GNU as needs too much memory (the limit is as-memory=32M' \
    '.macro m a' 'm \a\a' .endm 'm x'
PIM_LIMITS=file=1M bomb 'GNU as wrote too large a file (the limit is file=1M' 'n = 1 << 40' '.skip n'
printf '%s\n' 'n = 100000' '.rept n' '.rept n' .endr .endr >slow.s
PIM_LIMITS=as-seconds=1 refused 1 'GNU as took too long (the limit is as-seconds=1;' \
    pim-as slow.s -o made/out

# The errors are ours, a device's, and those of GNU as.
for wrong in "$add, 1, 2" '.isa amc; mov s0.r1' '.error "\@"'; do
    printf '%s\n' "${wrong%%mov*}" '.macro m' "${wrong#*;}" .endm '.rept 1500' m .endr >wrong.s
    refused 1 'there are more than 1000 errors' pim-as wrong.s -o made/out
    equal "$(grep -c '^wrong.s.* error: ' err)" 1000
done

# What is never reached, or takes no room, is no reason to refuse.
printf '%s\n' .bss '.skip 1<<40' '.if 0' .text '.rept 1<<40' nop .endr .endif '.skip 1<<40' \
    .text '.macro unused' '.rept 1<<40' nop .endr .endm '.rept 0' '.rept 1<<40' .endr .endr \
    '.macro free' .bss .endm .text free '.skip 1<<40' .end '.rept 1<<40' .endr >harmless.s
pim-as harmless.s
printf '%s\n' '.rept 100' nop .endr >hundred.s
PIM_LIMITS=expansion=200 pim-as hundred.s
PIM_LIMITS=expansion=199 refused 1 'expansion=199' pim-as hundred.s -o made/out
