/* SPDX-License-Identifier: MIT */
/* Where a call of the --region function returns to. To an unwinder this is a frame
   of no size, whose personality routine puts the true return address back just
   before the unwinder reads it. */

#define PC_RELATIVE_32 0x1b

    .text
    .globl pimsim_region_return
    .hidden pimsim_region_return
    .type pimsim_region_return, @function
    .cfi_startproc
    .cfi_personality PC_RELATIVE_32, pimsim_region_personality
    .cfi_def_cfa_offset 0
    nop                         /* unwinders look up the byte before a return address */
pimsim_region_return:
    int3
    ud2
    .cfi_endproc
    .size pimsim_region_return, . - pimsim_region_return

    .section .note.GNU-stack, "", @progbits
