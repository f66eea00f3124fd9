#!/bin/bash
# Offloaded updates leave what the processor leaves, at any alignment, in either syntax.
# shellcheck disable=SC2016 # a dollar marks an immediate
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

# Each line is the command expected, and the code. rdi points into cells, and rsi is below 3.
cat >table <<'EOF'
INC8|lock incq (%rdi)
INC8|lock; addq $1, 8(%rdi,%rsi,8)
INC8|lock subq $-1, 3(%rdi)
INC8|lock incq cells+16(%rip)
P_INC8|addq $1, cells+4(%rip)
P_INC8|incq (%rdi,%rsi,4)
P_INC8|incq cells(,%rsi,8)
P_INC8|mov (%rdi), %rcx; inc %rcx; mov %rcx, (%rdi); mov $7, %ecx
P_INC8|mov cells(%rip), %rcx; lea 1(%rcx), %rdx; mov %rdx, cells(%rip); xor %ecx, %ecx; mov %rsi, %rdx
BWR|lock and %rax, (%rdi)
BWR|lock or %rdi, cells(%rip); andq $0, cells(%rip)
BWR|lock andq $-256, (%rdi,%rsi,2)
BWR|lock orq $-0x70000000, (%rdi); mov $1, %r10d; mov $2, %r11d
BWR|lock btrq $63, (%rdi)
P_BWR|andq $0x7f, (%rdi)
P_BWR|or (%rdi), %r9; mov %r9, (%rdi); mov $1, %r9d
P_BWR|mov (%rdi), %rax; and %rdx, %rax; mov %rax, (%rdi); mov $1, %eax
P_BWR|mov %rax, -8(%rsp); or %r8, 1(%rdi); mov -8(%rsp), %rdx
BWR8R|xchg %rcx, (%rdi)
BWR8R|xchg (%rdi,%rsi,4), %rsi
BWR8R|lock btsq $35, 1(%rdi,%rsi); setc %al
BWR8R|btrq $0, (%rdi); adc %rax, %rdx
CASEQ8|lock cmpxchg %rcx, (%rdi); pushf; pop %rdx
CASEQ8|cmpxchg %rax, 4(%rdi,%rsi,4); setl %dl; setb %cl
CASEQ8|mov (%rdi), %rax; 1: lea (%rax,%rdx), %rcx; lock cmpxchg %rcx, (%rdi); jne 1b
EOF

# A case ends by jumping out of sight, so that every register is live.
cut -d'|' -f2 table | awk '
    { print ".globl case" NR "; .type case" NR ", @function; case" NR ":\n.cfi_startproc"
      print $0 "\njmp back\n.cfi_endproc" }
    END { print ".data; .globl cases; cases:"
          for (i = 1; i <= NR; i++) print ".quad case" i
          print ".quad 0; .section .note.GNU-stack, \"\"" }' >att.s
cat >harness.s <<'EOF'
	.macro each before, after
	.set at, 0
	.irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	mov \before%\name\after
	.set at, at + 8
	.endr
	.endm
	.globl run_case, back
run_case:
	push %rbx; push %rbp
	mov %rdi, %rbp; mov %rsi, %rbx
	each "at(%rbx), ", ""
	call *%rbp
	each "", ", at(%rbx)"
	pop %rbp; pop %rbx
back:	ret
	.section .note.GNU-stack, ""
EOF
cc -O1 -c harness.s "$top_srcdir/testsuite/hmc/states.c"
cc -no-pie att.s harness.o states.o -o native
./native >expected

# check FILE: it is offloaded, and then runs as it did.
check() {
    exits 0 pim-opt --offload-atomics --offload=off --remarks "$1" -o offloaded.s
    pim-as --offload-atomics offloaded.s -o offloaded.o
    pim-ld -no-pie offloaded.o harness.o states.o -o offloaded
    ./offloaded | diff expected -
}

check att.s
sed -n 's/.* in case\([0-9]*\) offloaded as /\1 /p' err | awk '!seen[$1]++ { print $2 }' >chosen
cut -d'|' -f1 table | diff - chosen

# The frame is described again as it was, whichever way the test goes.
equal "$(awk '/cfi_adjust_cfa_offset/ { sum += $2; n++ } END { print sum, (n > 0) }' offloaded.s)" "0 1"

# Intel syntax, for each form of address.
sed -e '1i .intel_syntax noprefix' -e '/%/{/^[^.]/{s/.*/.att_syntax; &; .intel_syntax noprefix/}}' \
    -e 's/.*addq $1, 8(.*/lock add QWORD PTR [rdi+rsi*8+8], 1/' \
    -e 's/.*incq cells+16.*/lock inc QWORD PTR cells[rip+16]/' \
    -e 's/.*incq cells(,.*/inc QWORD PTR cells[0+rsi*8]/' \
    -e 's/.*andq $-256.*/lock and QWORD PTR [rdi+rsi*2], -256/' \
    -e 's/.*btsq.*/lock bts QWORD PTR [rdi+rsi+1], 35; setc al/' \
    -e 's/.*lock cmpxchg %rcx, (%rdi); pushf.*/lock cmpxchg [rdi], rcx; pushf; pop rdx/' att.s >intel.s
check intel.s
equal "$(grep -c "offloaded as" err)" 26
