#!/bin/bash
# Every tool takes odd names: of its files, of TMPDIR, and of the place where it is installed.
# shellcheck source=testsuite/files/lib.sh
. "$(dirname "$0")/lib.sh"

odd="-a b'c\"d,é\$x"
mkdir -p "./$odd/bin" "./$odd/lib" "./$odd/tmp"
cp "${top_builddir:?}"/bin/pim-* "./$odd/bin"
cp -P "$top_builddir"/lib/.libs/libpim*.so* "./$odd/lib"
export PATH=$PWD/$odd/bin:$PATH TMPDIR=$odd/tmp
name=$odd/$odd
cp "$top_srcdir/examples/saxpy.s" "./$name.s"

pim-opt -o "$name.opt.s" -- "$name.s"
pim-as -g --MD rule -o "$name.o" -- "$name.opt.s"
for_make=${name// /\\ } for_make=${for_make//\$/\$\$}
contains rule "$for_make.o:"
contains rule "$for_make.opt.s"
lacks rule pim-
exits 0 pim-objdump -dlS -- "$name.o"
contains out "$name.opt.s:"
contains out 'the elements in whole vectors'
pim-cc -c "$top_srcdir/examples/main.c" -o "$name-main.o"
pim-ld "./$name-main.o" "./$name.o" -o "$name"
exits 0 pim-sim --json="$name.json" -- "$name" 1000
[ "$(json "./$name.json" .pim.instructions)" -gt 0 ]

printf 'nop\r\nnonsense\r\n' >"./$name.s"
rejects "$name.s:2: error" pim-cc -c "./$name.s"

# A sweep's jobs run, and a change is seen in a file that only a response file names.
echo 'int main(void) { extern int status; return status; }' >"./$name.c"
printf '.data\n.globl status\nstatus: .INCLUDE "the status"\n' >'the data.s'
echo '.long 0' >'the status'
printf '\xef\xbb\xbf"the data.s"\r' >'the arguments'
sweep() {
    exits 0 pim-compare --vary=vaults=8 --store="$name.store" "$@" -- "./$name.c" '@the arguments'
}
sweep --print-jobs
sh -e out
sweep
contains err '2 from the store'
echo '.long 0, 0' >'the status'
sweep
lacks err '2 from the store'
equal "$(ls -A "./$odd/tmp")" ''
