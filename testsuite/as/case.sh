#!/bin/bash
# Mnemonics, registers and directives ignore case; symbols keep it.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

cat >upper.s <<'END'
.INTEL_SYNTAX noprefix
.EQU n, 1
.EQU N, 2
PIM_16B_LOAD_DWORD V_0_R128B_0, [RAX+Name+N]
.REPT 1
Pim_16b_Load_Dword v_0_r128b_1, FS:[RAX+n]
.ENDR
END
cat >lower.s <<'END'
pim_16b_load_dword v_0_r128b_0, [rax+Name+2]
pim_16b_load_dword v_0_r128b_1, fs:[rax+1]
END
same_code upper.s lower.s
