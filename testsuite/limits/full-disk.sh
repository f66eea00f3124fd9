#!/bin/bash
# No room, for an output or a temporary file, is an error that leaves neither.
# shellcheck source=testsuite/limits/lib.sh
. "$(dirname "$0")/lib.sh"

# with_room KIB COMMAND...
with_room() {
    (ulimit -f "$1" && exec "${@:2}")
}

rvu=$top_srcdir/isa-spec/rvu.isa
echo '.data; .skip 100000' | tee -a pim.s >>device.s
pim-as pim.s -o pim.o
pim-ld pim.o -o program
seq -f '0x%g00 READ 0' 2000 >trace
replay=(pim-sim --replay=trace --request-size=64)

refused 1 'GNU as wrote too large a file (see ulimit -f)' with_room 16 pim-as pim.s -o made/out
refused 1 'ulimit -f' with_room 16 pim-as device.s -o made/out
refused 1 'ulimit -f' with_room 16 pim-opt pim.s -o made/out
refused 1 'ulimit -f' with_room 16 pim-cc -c pim.s -o made/out
refused 1 'the link failed' with_room 16 pim-ld pim.o -Map=made/map -o made/out
refused 1 "cannot write 'made/out': File too large" with_room 1 pim-isagen --emit=manual "$rvu" -o made/out
refused 1 'File too large' with_room 16 pim-objdump -d - <pim.o
for option in --json --html --timeline --memory-trace; do
    refused 125 "'made/out': File too large" with_room 1 "${replay[@]}" --report=/dev/null "$option=made/out"
done
refused 2 'could not be built' with_room 4 pim-compare --json=made/out -- main.c

# A real disk sends no signal, and GNU as does not check what it prints.
printf '%s\n' '.rept 100000' '.print "a line"' .endr >prints.s
refused 1 "cannot keep what 'as' prints" \
    with_room 16 env --ignore-signal=XFSZ pim-as prints.s -o made/out

ln -s target link
echo old >target
exits 1 with_room 1 pim-isagen --emit=manual "$rvu" -o link
[ -L link ]
equal "$(wc -c <target)" 0

full='No space left on device'
refused 1 "$full" pim-as device.s -o /dev/full
refused 1 "$full" pim-opt pim.s --summary=made/summary -o /dev/full
refused 1 "$full" pim-opt device.s -o /dev/full
refused 1 "$full" pim-cc -c main.c -o /dev/full
refused 1 "$full" pim-cc -S main.c -o /dev/full
refused 125 "$full" pim-sim --trace=/dev/full ./program
refused 2 "$full" pim-compare --json=/dev/full -- main.c
refused 1 "standard output: $full" bash -c 'pim-as prints.s -o made/out >/dev/full'
TMPDIR=nowhere refused 1 "cannot make a temporary directory in 'nowhere'" pim-as pim.s -o made/out
