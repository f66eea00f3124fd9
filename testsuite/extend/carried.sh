#!/bin/bash
# A program needs neither its description's file nor the cache, however it is linked.
# shellcheck source=testsuite/extend/lib.sh
. "$(dirname "$0")/lib.sh"

# Two versions of one file give one opcode different meanings.
extension my.isa 'VMINE rrr lanes=u32 unit=int_alu { d = a * 2 + b }'
binary old VMINE --isa=my.isa
extension my.isa 'VMINE rrr lanes=u32 unit=int_alu { d = a * 3 + b }'
binary new VMINE --isa=my.isa
binary plain VSUB
compile main <<<'int old(void), new(void), plain(void);
                 int main(void) { return old() == 29 && new() == 41 ? plain() : 1; }'
rm my.isa

ar qcs libnew.a new.o
pim-ld -r old.o plain.o -o both.o
pim-ld -shared old.o -o libold.so
pim-ld main.o both.o -L. -lnew --gc-sections -o prog
pim-ld main.o new.o plain.o ./libold.so -o dynamic
pim-ld -static main.o both.o new.o -o static
strip prog
rm -r "$XDG_CACHE_HOME"

export PIM_CC=false
for program in prog dynamic static; do
    exits 7 ./$program
done
exits 7 pim-sim --trace ./prog
equal "$(grep -c 'PIM_256B_VMINE_DWORD V_0_R2048b_2' err)" 2
exits 0 pim-objdump -d prog
equal "$(grep -c 'PIM_256B_VMINE_DWORD V_0_R2048b_2' out)" 2
equal "$(cat err)" ''
absent "$XDG_CACHE_HOME"

printf 'pim-isa 1 cut' >section
objcopy --update-section .pim.isa=section old.o
rejects "'old.o' has a .pim.isa section that is damaged" pim-objdump -d old.o
