#!/bin/bash
# Line endings and a byte order mark change neither the bytes nor the line numbers.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

cat >plain.s <<'END'
# it's a "comment, größer
start: nop /* one
two */
PIM_8B_LOAD_QWORD V_0_R64b_0, [start]
END
mkdir saved
pim-as plain.s -o plain.o
for change in 's/\n/\r\n/g' 's/\n/\r/g' 's/\n$//' 's/^/\xef\xbb\xbf/' 's/ /\t/g'; do
    sed -z "$change" plain.s >saved/in.s
    pim-as saved/in.s -o saved.o
    cmp plain.o saved.o
    echo '.include "saved/in.s"' | pim-as -o saved.o
    cmp plain.o saved.o
    sed -z "s/\[start/&+/; $change" plain.s | refuses in.s:4:
done

printf '\xef\xbb\xbfstart: nop\n' >saved/host.s
echo '.include "saved/host.s"' | pim-as
equal "$(nm a.out | cut -d' ' -f3)" start

printf 'nop\nx\xef\xbb\xbf: nop\n' | refuses 'in.s:2:2: error: stray bytes 0xef 0xbb 0xbf'
printf 'PIM_FENCE\xc2\xa0\n' | refuses 'in.s:1:10: error: stray bytes 0xc2 0xa0'
printf 'nop\nno\0p\n' | refuses 'in.s:2:3: error: stray byte 0x00'
printf '\xff\xfen\0o\0p\0' | refuses UTF-16
