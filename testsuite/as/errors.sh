#!/bin/bash
# Every error is reported, in the order of the file, with its line.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

cat >in.s <<'END'
	PIM_8B_LOAD_QWORD V_0_R64b_0, [rax+HUGE]
	bogus rax
	PIM_8B_VADD_QWORD V_0_R64b_0, VR1, V_0_R64b_0
top:	PIM_256B_VAD_DWORD V_0_R2048b_0
	PIM_8B_VMOV_QWORD V_0_R64b_0, V_32_R64b_0
	PIM_8B_VMOV_QWORD V_0_R64b_8, V_0_R64b_0
HUGE = 1 << 40
END
for ending in '' '.if 0; .endif'; do
    echo "$ending" >>in.s
    exits 1 pim-as in.s
    equal "$(grep -o '^in.s:[0-9:]* error' err | xargs)" \
        "$(printf 'in.s:%s: error\n' 1:32 2 3:32 4:6 5:32 6:20 | xargs)"
    contains err "no such instruction: \`bogus rax'"
    contains err 'run pim-opt'
    contains err "unknown instruction 'PIM_256B_VAD_DWORD'; did you mean 'PIM_256B_VADD_DWORD'?"
    equal "$(grep -A2 '^in.s:4:' err | tail -2)" "$(sed -n 4p in.s)"$'\n    \t^'
    equal "$(grep -c error: err)" 6
done
sed -n 5p in.s | pim-as --set=vaults=64

refuses 'in.s:2:1: error' <<'END'
.macro move r
PIM_8B_VMOV_QWORD V_0_R64b_\r, V_0_R64b_0
.endm
move 1
move 9
END
contains err "note: it expands to 'PIM_8B_VMOV_QWORD V_0_R64b_9,V_0_R64b_0'"
contains err 'in.s:5:1: note: reached from here'

# The only PIM instruction is misspelt, and still the file is read as Intel.
refuses "did you mean 'PIM_FENCE'?" <<<$'mov rax, 1\npim_fense'
equal "$(grep -c error: err)" 1

refuses 'in.s:1:6: error: a PIM instruction takes no prefix' <<<'lock PIM_FENCE'
refuses 'in.s:1: error: invalid use of register' <<<'PIM_8B_LOAD_QWORD V_0_R64b_0, [k1+3]'
refuses 'in.s:' <<<$'.rept 2\nPIM_FENCE'
refuses 'quoted name' <<'END'
.irp n, 1
PIM_8B_LOAD_QWORD V_0_R64b_\n, ["a b"]
.endr
END
