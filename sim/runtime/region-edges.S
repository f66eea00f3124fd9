/* SPDX-License-Identifier: MIT */
/* The ways into and out of a call of the --region function. Each goes to C as a site does,
   with every register kept. */

#include "sim/runtime/region.h"

#define RED_ZONE 128
#define PC_RELATIVE_32 0x1b
#define MARK 0x0f, 0x0b, 0x0f, 0xb9 /* UD2 and then UD1, which no compiler writes */

.macro define name
    .globl \name
    .hidden \name
    .type \name, @function
\name:
.endm

/* These have a return address on top of the stack, like any function. */
.macro call_c entry
    lea -RED_ZONE(%rsp), %rsp
    .cfi_adjust_cfa_offset RED_ZONE
    .byte 0xe8                  /* a call, from which the unwinder comes with the LEA undone */
    .cfi_adjust_cfa_offset -RED_ZONE
    .long \entry - . - 4
.endm

    .text
    define pimsim_region_entry
    .cfi_startproc
    call_c pimsim_save_and_enter
    jmp *pimsim_region_copy(%rip)
    .cfi_endproc
    .size pimsim_region_entry, . - pimsim_region_entry

    .type region_exit, @function
region_exit:
    .cfi_startproc
    call_c pimsim_save_and_return
    ret
    .cfi_endproc
    .size region_exit, . - region_exit

/* Where calls return to. Each of these stands for one true return address for good, so it works
   on any thread and at any time, however the program juggles its stacks.

   To an unwinder it is a frame of no size, which returns to the address that it pushes. An
   exception cannot pass such a frame in its second phase, so in the first the personality
   routine puts the true address back. The unwinder then finds that as %rip, without the mark. */
    .cfi_startproc
    .cfi_personality PC_RELATIVE_32, pimsim_region_personality
    .cfi_def_cfa_offset 0
    /* val_expression, %rip, 24 bytes: breg16 0; breg16 11; deref_size 4; const4u MARK; ne; bra 9 */
    .cfi_escape 0x16, 16, 24, 0x80, 0, 0x80, 11, 0x94, 4, 0x0c, MARK, 0x2e, 0x28, 9, 0
    /* plus_uconst 2; dup; deref_size 4; plus; plus_uconst 4; deref */
    .cfi_escape 0x23, 2, 0x12, 0x94, 4, 0x22, 0x23, 4, 0x06
    nop                         /* unwinders look up the byte before a return address */
    define pimsim_region_returns
    .set number, 0
    .rept REGION_RETURNS
    push pimsim_region_callers + 8 * number(%rip)
    .cfi_remember_state
    .cfi_def_cfa_offset 8
    .cfi_offset %rip, -8
    .byte 0xe9                  /* a jump that is never shortened */
    .long region_exit - . - 4
    .cfi_restore_state
    .byte MARK
    nop
    .set number, number + 1
    .endr
    .cfi_endproc
    .size pimsim_region_returns, . - pimsim_region_returns

    .section .note.GNU-stack, "", @progbits
