#!/bin/bash
# A file's name never reaches a shell.
# shellcheck source=testsuite/limits/lib.sh
. "$(dirname "$0")/lib.sh"

# shellcheck disable=SC2016
name='a;touch ran;$(touch ran)`touch ran`'\''"|touch ran&'
mkdir "$name.tmp"
export TMPDIR=$PWD/$name.tmp
cp pim.s "$name.s"
cp main.c "$name.c"
printf '%s\n' 'extend rvu' 'VMINE rrr lanes=u32 unit=int_alu { d = a * 2 + b }' >"$name.isa"

pim-isagen --check "$name.isa"
pim-opt "$name.s" -o "$name.opt.s"
pim-as --isa="$name.isa" "$name.opt.s" -o "$name.o"
pim-ld "$name.o" -o "$name"
pim-objdump -d "$name" >listing
contains listing PIM_256B_VADD_DWORD
pim-sim --report="$name.report" "./$name"
pim-cc "$name.c" -o "$name"
pim-compare --json="$name.json" -- "$name.c" >table

# These lines are for a shell, so they are quoted.
pim-compare --vary=arg=1 --store="$name.store" --print-jobs -- "$name.c" >job
sh job
pim-compare --vary=arg=1 --store="$name.store" --collect -- "$name.c" >table
absent ran

for tool in as cc compare isagen ld objdump opt sim; do
    nm -D --undefined-only "$(command -v pim-$tool)" >imports
    contains imports GLIBC
    ! grep -wE 'system|popen|wordexp|execlp|execvp|dlopen' imports || fail "pim-$tool imports that"
done
