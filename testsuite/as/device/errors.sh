#!/bin/bash
# What a device cannot have is refused, at its line and column.
# shellcheck source=testsuite/as/device/lib.sh
. "$(dirname "$0")/lib.sh"

amc() {
    printf '%b\n' "$2" | refuses "$1" --isa=amc
    contains err '^'
    equal "$(grep -c 'error:' err)" 1
}

amc "in.s:2:3: error: 'vzeroupper' is not an instruction of amc" 'halt\n  vzeroupper\nhalt'
amc "in.s:2:1: error: 'push' is not an instruction of amc" '.irp op, push\n\\op %rax\n.endr'
amc "in.s:1:1: error: 'fad' is not an instruction of amc; did you mean 'fadd'?" 'fad s0.v1'
amc "in.s:1:5: error: expected a " 'mov %rax, %rbx'
amc "in.s:1:1: error: '.cfi_startproc' is for the host's code" '.cfi_startproc\nhalt'
amc "in.s:1:1: error: '.nops' is for the host's code" '.nops 64'
amc 'in.s:3:1: error: this instruction is misaligned: its offset in .text, 65,' \
    'halt\n.byte 1\nhalt\nhalt'
amc 'in.s:2:1: error: an instruction must be in a section of code' '.data\nhalt'
amc 'in.s:1:16: error: repeats 33 is out of range: 1 to 32' 'halt || repeat n+3\n.set n, 30'
amc 'in.s:2:10: error: repeats 33 is out of range' 'halt ||\n  repeat 33'
amc 'in.s:1:6: error: distance 8 is misaligned' 'jump .+8'
amc 'in.s:1:16: error: division by zero' 'halt || repeat 4/0'
amc 'in.s:2:7: error: value 0x12c truncated' '.data\n.byte 300'
amc "in.s:1:19: error: 'far' is not defined here, and this operand of add has no relocation" \
    'add s0.r1, s0.r1, far'
amc "in.s:1:15: error: '1b' is an address" '1: mov s0.r1, 1b'
amc 'in.s:1:11: error: invalid operands' 'la s0.r1, far*2'
amc "in.s:1:11: error: can't resolve" 'la s0.r1, far-near'
amc "in.s:1:6: error: no label '7:' follows '7f'" 'jump 7f'
amc "in.s:1:5: error: there is no register 's0.v16'" 'mov s0.v(8+8), s0.v1'
amc "in.s:1:20: error: a register's number must be a constant" 'mov s(0).v(1), s0.v(n)'
amc "in.s:1:9: error: a register's number cannot be -1" 'mov s0.v(1-2), s0.v1'
amc 'in.s:3:10: error: amc has no relocation for an address in 4 bytes' \
    '.data\n.long 5\n.long 1, far\n.long 6'
amc 'in.s:2:7: error: amc has no relocation for this expression' '.data\n.quad far@GOTPCREL'
amc 'in.s:2:1: error: .tdata is thread-local' '.section .tdata\n.quad 1'
refuses "'x' in 'in.s' is thread-local" --isa=amc <<<'.tls_common x, 8, 8'
refuses "'f' in 'in.s' is an indirect function" --isa=amc <<<'.type f, @gnu_indirect_function; f: halt'
amc "in.s:1:6: error: unknown instruction set 'amd'; did you mean 'amc'?" '.isa amd'
amc 'in.s:2:6: error: this source is already for amc' '.isa amc\n.isa rvu'
amc "in.s:1:1: error: a macro cannot take the name of the instruction 'halt'" \
    '.macro halt\nnop\n.endm\nhalt'

refuses "'in.s' has an x86 instruction in a macro's argument" --isa=amc <<'END'
.macro do text
\text
.endm
do "halt; cpuid"
END
