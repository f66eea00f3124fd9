#!/bin/bash
# For files without PIM code, the output is GNU objdump's.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/../ld/common.sh"

cat >sum.c <<'END'
#include <stdio.h>
int table[8] = {1, 2, 3};
static int sum(int n)
{
    int total = 0;
    for (int i = 0; i < n; i++)
        total += table[i];
    return total;
}
int main(int argc, char **argv)
{
    return fprintf(stderr, "%s %d\n", argv[0], sum(argc));
}
END
# Some builds of binutils compress debug sections unless told not to.
cc -g -gz=none -c sum.c
cc -gz=none sum.o -o program
strip program -o stripped
ar qcs libsum.a sum.o
for options in -d -dr -drw -h -t -r -s -f -dl -S '-d -M att' '-d --no-show-raw-insn' \
    '-s -j .data' '-D -j .data' '-dz -j .data'; do
    read -ra words <<<"$options"
    objdump -M intel "${words[@]}" sum.o libsum.a program stripped >expected
    pim-objdump "${words[@]}" sum.o libsum.a program stripped | diff -u expected -
done
objdump -TR program >expected
pim-objdump -TR program | diff -u expected -

# A compressed section has its full size. Only newer releases of GNU objdump mark it.
cc -g -gz -c sum.c
pim-objdump -hw sum.o >out
grep -q 'debug_info.*, COMPRESSED$' out
diff -u <(objdump -hw sum.o | sed 's/, COMPRESSED//') <(sed 's/, COMPRESSED//' out)
