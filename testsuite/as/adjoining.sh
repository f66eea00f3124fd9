#!/bin/bash
# Adjoining sites share the work of GNU as, yet come out as separate ones do.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

cat >together.s <<'END'
PIM_FENCE
PIM_256B_LOAD_DWORD V_0_R2048b_0, [table+64]
PIM_256B_STORE_DWORD [rdi], V_0_R2048b_0; PIM_FENCE
.reloc ., R_X86_64_NONE, other
call other
.cfi_startproc
PIM_FENCE
PIM_8B_BROADCAST_QWORD V_0_R64b_0, 1f - .
PIM_FENCE
1: .cfi_endproc
END
sed 's/PIM_/.text; &/g' together.s >apart.s
same_code together.s apart.s
equal "$(grep -c 'GOTPCREL  *__pim_issue' first.txt)" 7
diff <(readelf -wF first.o) <(readelf -wF second.o)

# The names by which GNU as tells our sections apart do not stay.
printf '.section .text.%s,"ax"\nPIM_256B_LOAD_DWORD V_0_R2048b_0, [table]\nret\n' a b c >three.s
pim-as --profile three.s
readelf -SW a.out | grep -oE '[.a-z]*\.pim\.(text|probe)[^ ]*' | sort | uniq -c >names
equal "$(xargs <names)" '3 .pim.probe 3 .pim.text 3 .rela.pim.text'
