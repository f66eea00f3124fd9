#!/bin/bash
# Bad keys, values and combinations are refused before anything is built.
# shellcheck source=testsuite/sweep/lib.sh
. "$(dirname "$0")/lib.sh"

# refuses MESSAGE OPTION...
refuses() {
    exits 2 pim-compare "${@:2}" "${program[@]}"
    contains err "$1"
    absent pim-sweep
    ran 0
}
refuses "takes KEY=A,B" --vary vaults
refuses "takes KEY=A,B" --vary vaults=
refuses "did you mean 'vaults'" --vary vault=8,16
refuses "did you mean the option 'unroll'" --vary unrol=1,2
refuses "not 'many'" --vary vaults=8,16 --vary unroll=1,many
refuses "300 bytes" --vary vector-size=256,300
refuses "vaults" --vary vaults=8,x
refuses "unknown machine" --vary machine=hmc2,hmc9
refuses "takes on|off" --vary reassociate=on,maybe
refuses "takes auto|off" --vary placement=auto,on
refuses "nowhere" --vary tuning=nowhere
refuses "name the parameter" --vary set=vaults=8
refuses "varied twice" --vary arg=1 --vary arg1=2
refuses "there twice" --vary jam=2,2
refuses "the next is arg1" --vary arg3=1
refuses "no place here" --vary cc=-O2,-c
refuses "at most" --vary "arg1=$(seq -s, 400)" --vary "arg2=$(seq -s, 400)"
refuses "no job 3" --vary jam=1,2 --job=3
refuses "--csv needs --vary" --csv=x.csv
refuses "need --vary" --collect
refuses "not both" --tune --vary jam=1
refuses "only one of" --vary jam=1 --collect --print-jobs
refuses "regular file" --vary jam=1 --print-jobs --stdin=-
refuses "has a newline" --vary jam=1 --print-jobs --arg=$'a\nb'
refuses "overwrite the input" --vary jam=1 --csv=add.c
refuses "overwrite the input" --tune=add.c
refuses "two outputs" --vary jam=1 --csv=- --json=-
refuses "cannot make the directory" --vary jam=1 --store=add.c
refuses "--jobs takes" --vary jam=1 --jobs=0
