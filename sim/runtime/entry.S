/* SPDX-License-Identifier: MIT */
/* __pim_issue, which every issue site calls, and __pim_probe. The program expects nothing
   to change, so the way into C saves all that C code may touch, as a struct host.

   Moving the vector registers by hand is several times faster than XSAVEC, and faster
   than asking XGETBV which are in use. Upper halves that were all zero are restored
   with VZEROUPPER, since SSE code runs slowly after anything else. */

#include "sim/runtime/batch.h"
#include "sim/runtime/host.h"

/* A numbered file stops the assembler from making line numbers. Without them, a debugger's
   "step" goes over a site as over any instruction. */
    .file 1 "entry.S"

/* Bits of XCR0. */
#define STATE_SSE 0x02
#define STATE_YMM 0x04
#define STATE_ZMM 0x40

#define USES_YMM 0x0c
#define USES_ZMM 0xf0

#define RED_ZONE 128
#define FLAG_DIRECTION 0x400
#define FLAG_OVERFLOW_BIT 11

#define LOW 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define HIGH 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
#define MASKS 0, 1, 2, 3, 4, 5, 6, 7
#define GPR(number) (HOST_GPRS + 8 * (number))(%rsp)

/* The frame, from %rbp. */
#define SAVED_RBP 0
#define SAVED_FLAGS 8
#define RETURN_ADDRESS 16

.macro save_vectors move, kind, numbers:vararg
    .irp n, \numbers
    \move %\kind\n, HOST_VECTORS + 64 * \n(%rsp)
    .endr
.endm

.macro load_vectors move, kind, numbers:vararg
    .irp n, \numbers
    \move HOST_VECTORS + 64 * \n(%rsp), %\kind\n
    .endr
.endm

.macro or_three a, b, c
    vpternlogq $0xfe, %zmm\c, %zmm\b, %zmm\a
.endm

/* Applies a macro to each general register but %rsp and %rbp. */
.macro each_gpr action
    .set number, 0
    .irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
    .if number != 4 && number != 5
    \action \name, number
    .endif
    .set number, number + 1
    .endr
.endm

.macro save_gpr name, number
    mov %\name, GPR(\number)
.endm

.macro load_gpr name, number
    mov GPR(\number), %\name
.endm

/* Tells unwinders where save_gpr put it. DWARF numbers the first eight in its own order. */
.macro describe_gpr name, number
    .set column, \number
    .if \number < 8
    .set column, (0x54673120 >> (4 * \number)) & 15
    .endif
    .set place, HOST_GPRS + 8 * \number
    /* expression, 9 bytes: breg6 -HOST_BYTES; const1s -64; and; plus_uconst place */
    .cfi_escape 0x10, column, 9, 0x76, (-HOST_BYTES & 127) | 128, (-HOST_BYTES >> 7) & 127
    .cfi_escape 0x09, -64 & 255, 0x1a, 0x23, (place & 127) | 128, place >> 7
.endm

    .bss
    .balign 4
enabled_state:                  /* XCR0; 0 until it is known */
    .long 0

.macro begin_entry name
    .type \name, @function
    .p2align 6
\name:
    .cfi_startproc
    .cfi_def_cfa_offset RED_ZONE + 8
    .cfi_offset %rip, -(RED_ZONE + 8)
.endm

/* Defines NAME, which calls FUNCTION with a struct host and the place of the return address.
   If it CHOOSES_EXIT, FUNCTION returns the exit to leave by. */
.macro full_entry name, function, chooses_exit=0
    begin_entry \name
    pushfq
    .cfi_adjust_cfa_offset 8
    push %rbp
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub $HOST_BYTES, %rsp
    and $-64, %rsp

    each_gpr save_gpr
    .cfi_remember_state
    each_gpr describe_gpr
    lea RETURN_ADDRESS + 8 + RED_ZONE(%rbp), %rax
    mov %rax, GPR(4)
    mov SAVED_RBP(%rbp), %rax
    mov %rax, GPR(5)
    testl $FLAG_DIRECTION, SAVED_FLAGS(%rbp)
    jz 1f
    cld
1:  mov enabled_state(%rip), %eax
    test %eax, %eax
    jnz 1f
    call find_state

    /* %ebx gets a bit for each 8 bytes of width that any of the low 16 registers uses. */
1:  test $STATE_ZMM, %al
    jz 1f
    .irp n, MASKS
    kmovq %k\n, HOST_MASKS + 8 * \n(%rsp)
    .endr
    save_vectors vmovaps, zmm, LOW, HIGH
    or_three 0, 1, 2
    or_three 3, 4, 5
    or_three 6, 7, 8
    or_three 9, 10, 11
    or_three 12, 13, 14
    or_three 0, 3, 15
    or_three 6, 9, 12
    vporq %zmm6, %zmm0, %zmm0
    vptestmq %zmm0, %zmm0, %k0
    kmovw %k0, %ebx
    vzeroupper
    jmp .Lsaved_\name
1:  test $STATE_YMM, %al
    jz 1f
    save_vectors vmovaps, ymm, LOW
    .irp n, LOW
    vorps %ymm\n, %ymm0, %ymm0
    .endr
    vextractf128 $1, %ymm0, %xmm0
    xor %ebx, %ebx
    mov $USES_YMM, %eax
    vptest %xmm0, %xmm0
    cmovnz %eax, %ebx
    vzeroupper
    jmp .Lsaved_\name
1:  save_vectors movaps, xmm, LOW

.Lsaved_\name:
    mov %rsp, %rdi
    lea RETURN_ADDRESS(%rbp), %rsi
    call \function

    mov SAVED_FLAGS(%rbp), %ecx
    .if \chooses_exit
    mov %rax, SAVED_FLAGS(%rbp)
    .endif
    mov enabled_state(%rip), %eax
    test $STATE_ZMM, %al
    jz 1f
    .irp n, MASKS
    kmovq HOST_MASKS + 8 * \n(%rsp), %k\n
    .endr
    load_vectors vmovaps, zmm, HIGH
    test $USES_ZMM, %bl
    jz 1f
    load_vectors vmovaps, zmm, LOW
    jmp .Lloaded_\name
1:  test $STATE_YMM, %al
    jz 1f
    vzeroupper
    test $USES_YMM, %bl
    jz 1f
    load_vectors vmovaps, ymm, LOW
    jmp .Lloaded_\name
1:  load_vectors movaps, xmm, LOW

.Lloaded_\name:
    mov GPR(5), %rax
    mov %rax, SAVED_RBP(%rbp)

    /* POPFQ is slow. An addition rebuilds the overflow flag, and SAHF the others. */
    test $FLAG_DIRECTION, %ecx
    jz 1f
    std
1:  bt $FLAG_OVERFLOW_BIT, %ecx
    setc %al
    add $127, %al
    mov %cl, %ah
    sahf

    each_gpr load_gpr
    .cfi_restore_state
    leave
    .cfi_def_cfa %rsp, RED_ZONE + 16
    .cfi_restore %rbp
    .if \chooses_exit
    jmp *(%rsp)
    .globl pimsim_plain_exit
    .hidden pimsim_plain_exit
pimsim_plain_exit:
    .endif
    lea 8(%rsp), %rsp
    .cfi_adjust_cfa_offset -8
    ret $RED_ZONE
    .cfi_endproc
    .size \name, . - \name
.endm

.macro push_gpr name
    push %\name
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %\name, 0
.endm

.macro pop_gpr name
    pop %\name
    .cfi_adjust_cfa_offset -8
    .cfi_restore %\name
.endm

#define RECORDED(number) (RECORD_GPRS + 8 * (number))(%rcx)
#define LINK_FROM_RETURN 3

.macro record_gpr name, number
    .if \number > 2
    mov %\name, RECORDED(\number)
    .endif
.endm

    .text
    .globl __pim_issue
    full_entry __pim_issue, pimsim_issue, chooses_exit=1
    full_entry slow_probe, pimsim_probe

    .globl pimsim_save_and_enter, pimsim_save_and_return
    .hidden pimsim_save_and_enter, pimsim_save_and_return
    full_entry pimsim_save_and_enter, pimsim_region_enter
    full_entry pimsim_save_and_return, pimsim_region_return

/* The exits of host.h. The return address is beyond the red zone by the time of the jump,
   so the unwinder is sent where the jump itself looks: %rip + 6 + the 4 bytes at %rip + 2. */
    .globl pimsim_exits
    .hidden pimsim_exits
    begin_entry pimsim_exits
    .cfi_adjust_cfa_offset 8
    .set number, 0
    .rept EXIT_COUNT
    .cfi_remember_state
    lea RED_ZONE + 16(%rsp), %rsp
    .cfi_def_cfa_offset 0
    /* expression, %rip, 7 bytes: breg16 2; deref_size 4; breg16 6; plus */
    .cfi_escape 0x10, 16, 7, 0x80, 2, 0x94, 4, 0x80, 6, 0x22
    jmp *pimsim_exit_targets + 8 * number(%rip)
    .cfi_restore_state
    .balign EXIT_BYTES
    .set number, number + 1
    .endr
    .cfi_endproc
    .size pimsim_exits, . - pimsim_exits

/* Appends a record to the thread's batch (batch.h). It changes no flag: JRCXZ makes every
   decision. A signal handler has a batch of its own, so it may run anywhere in this. */
    .globl __pim_probe
    begin_entry __pim_probe
    push_gpr rcx
    movzbl pimsim_takes_probes(%rip), %ecx
    jrcxz 1f
    .cfi_remember_state
    jmp .Ltake
1:  pop_gpr rcx
    ret $RED_ZONE

    .cfi_restore_state
.Ltake:
    push_gpr rax
    push_gpr rdx
    mov 24(%rsp), %rax
    movslq LINK_FROM_RETURN(%rax), %rcx
    mov LINK_FROM_RETURN(%rax, %rcx), %rcx      /* the decoded block */
    jrcxz 1f
    mov (%rcx), %rcx                            /* if_batched */
    jrcxz 1f
    mov %rcx, %rax
    mov pimsim_context@gottpoff(%rip), %rcx
    mov %fs:(%rcx), %rcx
    jrcxz 1f
    mov %rcx, %rdx
    mov (%rdx), %rcx                            /* the cursor */
    jrcxz 1f
    .cfi_remember_state
    jmp .Lrecord
1:  pop_gpr rdx
    pop_gpr rax
    pop_gpr rcx
    jmp slow_probe

    .cfi_restore_state
.Lrecord:
    mov %rax, RECORD_BLOCK(%rcx)
    mov 8(%rsp), %rax
    mov %rax, RECORDED(0)
    mov 16(%rsp), %rax
    mov %rax, RECORDED(1)
    mov (%rsp), %rax
    mov %rax, RECORDED(2)
    lea 32 + RED_ZONE(%rsp), %rax
    mov %rax, RECORDED(4)
    mov %rbp, RECORDED(5)
    each_gpr record_gpr
    mov RECORD_NEXT(%rcx), %rcx
    mov %rcx, (%rdx)
    pop_gpr rdx
    pop_gpr rax
    pop_gpr rcx
    ret $RED_ZONE
    .cfi_endproc
    .size __pim_probe, . - __pim_probe

/* Sets enabled_state, and returns it. This cannot wait for
   a constructor, since other constructors may run PIM code. */
    .type find_state, @function
find_state:
    .cfi_startproc
    push %rbx
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %rbx, 0
    mov $1, %eax
    cpuid
    mov $STATE_SSE, %eax
    bt $27, %ecx                /* OSXSAVE */
    jnc 1f
    xor %ecx, %ecx
    xgetbv
1:  mov %eax, enabled_state(%rip)
    pop %rbx
    .cfi_adjust_cfa_offset -8
    .cfi_restore %rbx
    ret
    .cfi_endproc
    .size find_state, . - find_state

    .section .note.GNU-stack, "", @progbits
