#!/bin/bash
# --placement=auto places the static arrays that can be moved, and parts none from its contents.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel twice
echo 'int zero1[50001], zero2[50001], small, filled[50001] = {7}, first = 1;' >globals.c
echo 'int common1[50001], common2[40001], preset[50001];' >commons.c
echo 'int preset[50001] = {9};' >preset.c
echo 'int common2[50001];' >longer.c
echo 'static int lesser[40001], greater[50001]; int *local(int i) { return i ? greater : lesser; }' >locals.c
echo 'int member[50001];' >member.c
echo 'int named[50001], beside[40001]; extern int alias[50001] __attribute__((alias("named")));' >alias.c
cat >main.c <<'END'
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
extern int zero1[], zero2[], filled[], common1[], common2[], preset[], member[], named[], alias[];
extern char __executable_start[];
int *local(int);
int main(int argc, char **argv)
{
    int *all[] = {zero1, zero2, filled, common1, common2, preset, member, local(1), named};
    int *volatile other_name = alias;
    unsigned banks = 0, in_first = 0;
    assert(filled[0] == 7 && preset[0] == 9 && other_name == named);
    for (int i = 0; i < 9; i++) {
        assert((size_t)all[i] % 8192 <= 256 || argc == 1);
        if ((size_t)all[i] % 8192 <= 256 && argc > 1)
            banks |= 1u << ((char *)all[i] - __executable_start) / 8192 % atoi(argv[argc - 1]);
        in_first += (size_t)all[i] % 8192 == 0;
        for (int j = 1; j < 50001; j++) {
            assert(all[i][j] == 0);
            all[i][j] = 1;
        }
    }
    printf("%d %u\n", __builtin_popcount(banks), in_first);
}
END
cc -g -O1 -fno-common -c globals.c preset.c locals.c member.c alias.c main.c
cc -fcommon -c commons.c longer.c
ar rc lib.a member.o
objects=(main.o globals.o commons.o longer.o preset.o locals.o alias.o twice.o lib.a)

# Nine arrays get nine banks, and as many get vault 0 as the host's first cache has ways.
for linker in $(linkers); do
    quietly pim-ld --placement=auto -fuse-ld="$linker" "${objects[@]}" -o program \
        --dependency-file=program.d
    contains program.d globals.o
    lacks program.d placement.ld
    if [ "$linker" = gold ]; then ./program >/dev/null; else equal "$(./program 16)" "9 8"; fi
done
for kind in -no-pie -static; do
    quietly pim-ld --placement=auto --gc-sections -s $kind "${objects[@]}" -o program
    equal "$(./program 16)" "9 8"
done
quietly pim-ld --placement=auto --set=banks=8 --set=host.l1.ways=16 "${objects[@]}" -o program
equal "$(./program 8)" "8 9"
quietly pim-ld "${objects[@]}" -o program
readelf -SW program >sections
lacks sections .pim.bss
