#!/bin/bash
# Reading a file runs none of its code: no constructor, no meaning, no plugin.
# shellcheck source=testsuite/limits/lib.sh
. "$(dirname "$0")/lib.sh"

cat >mark.c <<'END'
#include <fcntl.h>
__attribute__((constructor)) static void mark(void) { creat("ran", 0666); }
int onload(void *vector) { return 0; }
END
printf '%s\n' 'extend rvu' \
    'VMINE rrr lanes=u32 unit=int_alu { d = a + b + (__builtin_trap(), 0) }' >my.isa
sed 's/VADD/VMINE/' pim.s >mine.s
cc -c -fPIC mark.c
pim-isagen --check my.isa
pim-as --isa=my.isa mine.s -o mine.o
pim-ld -shared mark.o mine.o -o libmark.so
pim-ld mark.o mine.o -o program
pim-ld ./libmark.so -o dynamic
ar qcS members.a mark.o mine.o
absent ran

# Nothing below may start a compiler or an assembler either.
script spy <<<'touch ran'
export PIM_CC=./spy PIM_AS=./spy
mkdir -p lib/bfd-plugins bin
cp libmark.so lib/bfd-plugins
cp "$(command -v pim-objdump)" bin

for file in program libmark.so members.a; do
    exits 0 env LD_DEBUG=files bin/pim-objdump -d -f -h -t -r -s -S "$file"
    contains out PIM_256B_VMINE_DWORD
    lacks err 'dynamically loaded by'
done
# libbfd offers a file that it does not know to the plugins beside the program.
exits 1 env LD_DEBUG=files bin/pim-objdump -d mark.c
lacks err 'dynamically loaded by'
exits 1 bin/pim-objdump --plugin=./libmark.so -d mark.c
for kind in tables header manual; do
    pim-isagen --emit=$kind my.isa >generated
done
for file in program dynamic; do
    exits 125 pim-sim --region=absent ./$file
    contains err absent
done
absent ran

exits 132 ./program
[ -e ran ]
