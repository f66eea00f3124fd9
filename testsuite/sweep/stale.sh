#!/bin/bash
# No result is reused once anything that made it has changed.
# shellcheck source=testsuite/sweep/lib.sh
. "$(dirname "$0")/lib.sh"

mkdir include lib tools
echo '#define ONE 1' >'include/a "b".h'
echo 'int two(void) { return 2; }' >two.c
cc -c two.c && ar rc lib/libtwo.a two.o
cc -c add.c -o other.o
cat >whole.c <<'END'
#include <a "b".h>
__asm__(".pushsection .rodata; .incbin \"blob\"; .popsection");
const char *built = __TIME__;
int two(void);
int main(void) { return two() - ONE - 1; }
END
echo 'vaults = 8' >my.machine
echo 'pim-tuning 1' >my.tuning
echo a | tee blob data input >/dev/null
printf '#!/bin/sh\nexec gcc "$@"\n' >tools/cc
chmod +x tools/cc
export PIM_CC=$PWD/tools/cc
sweep=(--machine=my.machine --tuning=my.tuning --stdin=input --vary arg=data --
    -Iinclude whole.c other.o -Llib -ltwo)
exits 0 pim-compare "${sweep[@]}"

misses() {
    exits 2 pim-compare --collect "$@"
    contains err "has no result"
}
for file in whole.c include/* other.o lib/libtwo.a blob my.machine my.tuning input data; do
    cp "$file" kept
    echo >>"$file"
    misses "${sweep[@]}"
    cp kept "$file"
done
misses --unroll=2 "${sweep[@]}"
misses --region=two "${sweep[@]}"
misses "${sweep[@]}" -O1
exits 0 pim-compare --collect "${sweep[@]}"

# The tools are found beside pim-compare.
bin=$(dirname "$(command -v pim-compare)")
mkdir bin
cp -p "$bin/pim-compare" bin
ln -s "$bin"/pim-{cc,opt,as,ld,sim} bin
ln -s "$bin/../lib/.libs" lib
exits 0 bin/pim-compare --collect "${sweep[@]}"
cp --remove-destination "$bin/pim-opt" bin
exits 2 bin/pim-compare --collect "${sweep[@]}"
contains err "has no result"

# A file that changes during the sweep could be in the program and not in the key.
# shellcheck disable=SC2016
printf '#!/bin/sh\ncase " $* " in *" -S "*) echo >>whole.c ;; esac\nexec gcc "$@"\n' >tools/cc
misses "${sweep[@]}"
before=$(echo pim-sweep/*/result)
exits 2 pim-compare "${sweep[@]}"
contains err "'whole.c' has changed"
equal "$(echo pim-sweep/*/result)" "$before"
