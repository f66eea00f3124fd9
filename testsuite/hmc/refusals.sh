#!/bin/bash
# An update that no atomic operation can stand for is left as it is, with the reason.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >table <<'EOF'
it is 32 bits wide|lock incl (%rdi)
it is 8 bits wide|orb $1, (%rdi)
it is 128 bits wide|lock cmpxchg16b (%rdi)
only an addition of 1|lock addq $2, (%rdi)
only an addition of 1|lock decq (%rdi)
only an addition of 1|add %rsi, (%rdi)
only an addition of 1|mov (%rdi), %rcx; lea 2(%rcx), %rcx; mov %rcx, (%rdi)
no atomic operation does that|lock xor %rsi, (%rdi)
no atomic operation does that|lock xadd %rax, (%rdi)
no atomic operation does that|notq (%rdi)
the flags are live|lock incq (%rdi); sete %al
the flags are live|cmp %rsi, %rdx; lock incq (%rdi); jmp 1f; 1: setc %al
the flags are live|cmp %rsi, %rdx; xchg %rcx, (%rdi); sete %al
the flags are live|cmp %rsi, %rdx; lock btsq $1, (%rdi); setbe %al
its value is used afterwards|mov (%rdi), %rax; inc %rax; mov %rax, (%rdi)
its value is used afterwards|mov (%rdi), %rax; lea 1(%rax), %rcx; mov %rcx, (%rdi)
its address changes|mov (%rdi), %rdi; inc %rdi; mov %rdi, (%rdi)
its bit may lie in another word|lock bts %rsi, (%rdi)
only the linker knows|orq $elsewhere, (%rdi)
its operand is the stack pointer|or %rsp, (%rdi)
it is thread-local|incq %fs:(%rdi)
its address has an unusual form|incq (%edi)
its address has an unusual form|incq own@dtpoff(%rax)
it is on the stack|lock orq $0, (%rsp)
it is on the stack|push %rbp; mov %rsp, %rbp; incq -8(%rbp); pop %rbp
it is a part of a macro|.rept 1; incq (%rdi); .endr
it is a part of a macro|nop; .macro both; incq (%rdi); nop; .endm; both
a 'loop' or 'jrcxz' is near it|jrcxz 1f; incq (%rdi); 1:
EOF
cut -d'|' -f2 table | awk '{ print ".type f" NR ", @function; f" NR ": " $0 "; ret; .balign 1024" }' >in.s
exits 0 pim-opt --offload-atomics --remarks in.s
cmp in.s out
number=0
while IFS='|' read -r reason _; do
    number=$((number + 1))
    grep "^in.s:$number: " err >remark || true
    contains remark "in f$number left alone: $reason"
done <table

for jump in 'jne .+6' '.byte 0x75, 4'; do
    echo ".type f, @function; f: $jump; lock incq (%rdi); ret" >counted.s
    exits 0 pim-opt --offload-atomics --remarks counted.s
    contains err "a jump in its function counts bytes"
done

# A load and a store of different places are no update, and nothing happens unasked.
cat >plain.s <<'EOF'
.type f, @function; f: lock incq (%rdi)
mov (%rdi), %rcx; inc %rcx; mov %rcx, 8(%rdi)
mov a(%rip), %rcx; inc %rcx; mov %rcx, b(%rip); ret
EOF
pim-opt plain.s | cmp plain.s -
exits 0 pim-opt --offload-atomics --remarks --exclude=f plain.s
equal "$(cat err)" "plain.s:1: remark: atomic 'inc' in f left alone: its function is excluded"
