#!/bin/bash
# gdb steps through PIM lines, and shows registers as typed lanes.
# shellcheck source=testsuite/debug/lib.sh disable=SC2016
. "$(dirname "$0")/lib.sh"

need_gdb
make_scale
pim-ld main.o scale.o -o prog
debug ./prog <<'EOF'
pim print V_4_R8192b_0
break scale
run
step
step
step
pim disassemble
x/i $pc
info pim registers
pim print V_4_R8192b_2[1]@3
pim print v_5_r128b_0 f32
pim print/x %V_7_R2048b_0[63]
pim print V_4_R64b_1 i8
pim print V_5_R8192b_0
pim print V_4_R24b_0
pim print V_256_R32b_0
pim print V_4_R32b_0 f64
pim print V_4_R32b_0 f33
pim print rax
complete pim print V_4_R8192b_0 f
set var $_pim("V_4_R8192b_2", "f32")[0] = 7
watch y[255]
continue
delete
print y[0]
break scale.s:6 if $_pim("V_4_R8192b_2", "f32")[255] == 765
continue
backtrace
set language fortran
pim print V_4_R64b_2 f32
EOF
shows '^The program is not running' '^4\s.*BROADCAST' '^5\s.*VFMUL' '^6\s.*STORE' \
    '^=> 0x\w+:\sPIM_1024B_STORE_DWORD \[rdi\], V_4_R8192b_2$' \
    '^V_4_R8192b_1  u32  \{1056964608 <repeats 256 times>\}' \
    '^V_4_R8192b_2  f32  \{0, 0.5, 1, 1.5,' \
    '= \{0.5, 1, 1.5\}$' '= \{64, 65, 66, 67\}$' '= 0x437f0000$' '= \{0, 0, 0, 63, 0, 0, 0, 63\}$' \
    'must start at a multiple of 4' 'No register has 24 bits' 'has no register V_256' \
    'too few for f64' "'f33' is no lane type" "'rax' is no PIM register; they are spelt V_\{vault\}" \
    '^pim print V_4_R8192b_0 f32' \
    '^New value = 127.5' 'in scale \(\) at .*scale.s:6' '= 7$' \
    '^Breakpoint 3, scale' '^#1 .* in main .*:9$' '= \{0, 3\}$'
gdb -nx -batch -ex 'python import gdb.disassembler' >/dev/null 2>&1 || exit 0
shows 'lea .*  # PIM_1024B_STORE_DWORD \[rdi\], V_4_R8192b_2$'
