#!/bin/bash
# pim-compare --timeout stops a run that hangs, and a sweep goes on without it.
# shellcheck source=testsuite/limits/lib.sh
. "$(dirname "$0")/lib.sh"

cat >hang.c <<'END'
#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    if (argv[1][0] != 'h')
        return 0;
    FILE *note = fopen("hung", "w");
    fprintf(note, "%d\n", getpid());
    fclose(note);
    return pause();
}
END
cc -c hang.c

script stuck <<<'echo $$ >compiler; exec sleep 60'
PIM_CC=./stuck aside refused 2 'was stopped after --timeout=1 ' pim-compare --timeout=1 -- main.c

# The builds have the same time, and must not miss it on a busy machine.
exits 2 pim-compare --timeout=4 --jobs=4 --vary=arg=fine,hang --json=sweep.json -- hang.o
contains err 'the program was stopped after --timeout=4 seconds'
equal "$(json sweep.json '[.points[].status] | join(" ")')" 'identical failed'
is_gone hung
nothing_is_left

wait $!
is_gone aside/compiler

exits 0 pim-compare --timeout=4 --vary=arg=fine --print-jobs -- hang.o
contains out ' --timeout=4 '
refused 2 '--timeout takes a number from 1' pim-compare --timeout=0 -- hang.o
