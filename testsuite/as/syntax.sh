#!/bin/bash
# Both syntaxes give the same bits, and a bare listing is taken for Intel.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

cat >bare.s <<'END'
mov rcx, -8192
.Lnext:
PIM_512B_LOAD_QWORD V_2_R4096b_3, [rdi+rcx*8+table+8192]  # 100%sure
PIM_512B_VSUB_QWORD V_2_R4096b_1, V_2_R4096b_2, V_2_R4096b_3
PIM_512B_BROADCAST_QWORD V_2_R4096b_0, 7
add rcx, 512
jne .Lnext
END
cat >att.s <<'END'
mov $-8192, %rcx
.Lnext:
PIM_512B_LOAD_QWORD table+8192(%rdi,%rcx,8), %V_2_R4096b_3
PIM_512B_VSUB_QWORD %V_2_R4096b_3, %V_2_R4096b_2, %V_2_R4096b_1
PIM_512B_BROADCAST_QWORD $7, %V_2_R4096b_0
add $512, %rcx
jne .Lnext
END
same_code bare.s att.s
same_code bare.s att.s --syntax=intel
same_code bare.s att.s -msyntax=intel -mnaked-reg
rejects 'bare.s:3:' pim-as --syntax=att bare.s
rejects 'att|intel' pim-as --syntax=nasm bare.s

{ echo .intel_syntax noprefix && head -4 bare.s && echo .att_syntax && tail -3 att.s; } >mixed.s
same_code mixed.s att.s

# The syntax is that in force where a macro is used, whoever changed it.
{
    printf '.macro intel\n.intel_syntax noprefix\n.endm\n.macro body\n'
    cat bare.s
    printf '.endm\nintel\n.if 0\n.att_syntax\n.endif\nbody\n'
} >macro.s
same_code macro.s att.s
