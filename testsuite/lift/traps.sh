#!/bin/bash
# Loops on which a plausible shortcut gives wrong code.
# shellcheck source=testsuite/lift/lib.sh
. "$(dirname "$0")/lib.sh"

exec 3>cases.s

# r9 equals rax after the first loop, but is dead, so its vector code does not set it.
define dead_twin_i32 >&3 <<'END'
    mov r9d, 50
    mov r10, r9
    mov r11, r9
    xor eax, eax
    test rcx, rcx
    jz 3f
1:  add DWORD PTR [rdi+rax*4], 1
    lea r9, [rax+1]
    mov rax, r9
    cmp rax, rcx
    jne 1b
2:  add DWORD PTR [rsi+rax*4], 2
    sub rax, 1
    jne 2b
3:  ret
END

# r11 equals rdx but is dead, so the first loop's vector code borrows it.
define borrowed_twin_i32 >&3 <<'END'
    mov r11, rdx
    xor eax, eax
    test rcx, rcx
    jz 3f
    mov rax, rcx
1:  add DWORD PTR [rdi+rax*4], 1
    sub rax, 1
    jne 1b
2:  add DWORD PTR [rdx+rcx*4], 2
    sub rcx, 1
    jne 2b
3:  ret
END

# The step is loaded, or divided, only once the test at the top has passed.
define loaded_step_i32 >&3 <<'END'
    test rcx, rcx
    jz 1f
    mov QWORD PTR [rsi+8000], 2
1:  xor eax, eax
2:  cmp rax, rcx
    jge 3f
    add DWORD PTR [rdi+rax*4], 1
    add rax, [rsi+8000]
    jmp 2b
3:  ret
END
define divided_bound_i32 >&3 <<'END'
    xor r9d, r9d
1:  cmp r9, rcx
    jge 2f
    mov eax, 60000
    xor edx, edx
    div rcx
    cmp r9, rax
    jge 2f
    add DWORD PTR [rdi+r9*4], 1
    add r9, 1
    jmp 1b
2:  mov rax, r9
    ret
END

# A counter lies just before the array, and the invariant may be that counter.
define counter_and_array_i32 >&3 <<'END'
    xor eax, eax
    test rcx, rcx
    jz 2f
1:  mov r8d, [rsi]
    mov [rdi+rax*4+4], r8d
    add DWORD PTR [rdi], 1
    add rax, 1
    cmp rax, rcx
    jne 1b
2:  ret
END

# A pointer that is loaded under a condition makes a scatter, whose last store must win.
define one_place_down_i32 >&3 <<'END'
    xor eax, eax
    test rcx, rcx
    jz 3f
    lea rax, [rdi-64]
    mov [rdi+16000], rax
    lea rdx, [rdi+16000]
1:  mov eax, [rsi+rcx*4]
    test r8d, r8d
    jz 2f
    mov r9, [rdx]
    mov [r9], eax
2:  sub rcx, 1
    jne 1b
    xor eax, eax
    mov [rdx], rax
3:  ret
END

# Two indices start equal, and only the path that skips the inner loop moves them apart.
define host_bypass_i32 >&3 <<'END'
    xor eax, eax
    test rcx, rcx
    jz 5f
    xor r9d, r9d
1:  test r8, r8
    jnz 4f
    xor r10d, r10d
    xor r11d, r11d
2:  lea rdx, [rsi+r9*4]
    imul r10d, r10d, 3
    add r10d, [rdx+r11]
    add r11, 2048
    cmp r11, 6144
    jne 2b
    mov [rdi+rax*4], r10d
    add r9, 1
3:  add rax, 1
    cmp rax, rcx
    jl 1b
5:  ret
4:  xor r8d, r8d
    jmp 3b
END

# What it keeps below the red zone would share the vector code's frame.
define host_moves_stack_i32 >&3 <<'END'
    xor eax, eax
    test rcx, rcx
    jz 2f
1:  sub rsp, 192
    mov r8d, [rsi+rax*4]
    mov [rsp], rax
    mov [rsp+8], rax
    mov [rdi+rax*4], r8d
    add rsp, 192
    add rax, 1
    cmp rax, rcx
    jne 1b
2:  ret
END

define red_zone_i32 >&3 <<'END'
    xor eax, eax
    mov [rsp-128], r8
    mov [rsp-8], rcx
    mov DWORD PTR [rsp-64], 0
    test rcx, rcx
    jz 2f
1:  mov edx, [rsi+rax*4]
    add [rsp-64], edx
    imul edx, [rsp-128]
    mov [rdi+rax*4], edx
    add rax, 1
    cmp rax, [rsp-8]
    jb 1b
2:  mov eax, [rsp-64]
    add rax, [rsp-128]
    ret
END

# The index passes 2^32 - 1 and starts again at 0, if the loop is long enough.
define wrapping_index_i32 >&3 <<'END'
    mov eax, -100
    test rcx, rcx
    jz 2f
1:  mov edx, eax
    mov [rdi+rcx*8], rdx
    add eax, 1
    sub rcx, 1
    jne 1b
2:  ret
END

define two_entries_i32 >&3 <<'END'
    xor eax, eax
    test rcx, rcx
    jz 2f
    test cl, 1
    jnz 1f
    add r8d, 4
1:  add [rdi+rax*4], r8d
    add rax, 1
    cmp rax, rcx
    jl 1b
2:  setl al
    ret
END

if has_cpu avx2; then
    # An AVX instruction clears the upper half of its register.
    define upper_half_i32 >&3 <<'END'
    xor eax, eax
    test rcx, rcx
    jz 2f
    vmovdqu ymm0, [rdx]
1:  vmovd xmm2, [rsi+rax*4]
    vpaddd xmm0, xmm0, xmm2
    add rax, 1
    cmp rax, rcx
    jne 1b
    vmovdqu [rdi], ymm0
    vzeroupper
2:  ret
END
    # Even if that is all that it does.
    number=0
    for clear in vzeroupper "vmovaps xmm3, xmm3" "vmovd xmm3, eax"; do
        define "upper_half_$((number += 1))_i32" >&3 <<END
    xor eax, eax
    test rcx, rcx
    jz 2f
    vmovdqu ymm3, [rdx]
1:  add DWORD PTR [rdi+rax*4], 1
    $clear
    add rax, 1
    cmp rax, rcx
    jne 1b
    pxor xmm3, xmm3
    vmovdqu [rdi], ymm3
    vzeroupper
2:  ret
END
    done
    # But not if it is always skipped.
    define host_upper_half_kept_i32 >&3 <<'END'
    xor eax, eax
    test rcx, rcx
    jz 3f
    vmovdqu ymm0, [rdx]
1:  mov r8d, [rsi+rax*4]
    mov [rdi+rax*4], r8d
    cmp r8d, 0x12345678
    jne 2f
    vmovd xmm0, r8d
2:  add rax, 1
    cmp rax, rcx
    jne 1b
    vmovdqu [rdi], ymm0
    vzeroupper
3:  ret
END
fi

# A fixed load sees a store that is undone later in the same iteration.
define undone_i32 >&3 <<'END'
    xor eax, eax
    xor r9d, r9d
    test rcx, rcx
    jz 2f
1:  mov r8d, [rdi+r9*4]
    mov dword ptr [rdi+r9*4], 1000
    xor eax, [rsi+40]
    mov [rdi+r9*4], r8d
    inc r9
    cmp r9, rcx
    jne 1b
2:  ret
END

# The host's last iteration sets the low byte again, but not the bytes above it.
define low_byte_i32 >&3 <<'END'
    mov r9, 0x1122334455667788
    xor eax, eax
1:  cmp rax, rcx
    jge 2f
    add DWORD PTR [rdi+rax*4], 1
    sete r9b
    add rax, 1
    jmp 1b
2:  mov rax, r9
    ret
END

# The back edge goes to a label that stands apart from the loop's others.
cat >&3 <<'END'
.macro start_at label
    xor eax, eax
\label:
.endm
END
number=0
for start in "xor eax, eax; TOP: .if 0; nop; .endif" "xor eax, eax; .set TOP, ." "start_at TOP"; do
    top=.Ltop$((number += 1))
    define "far_label_${number}_i32" >&3 <<END
    ${start/TOP/$top}
1:  cmp rax, rcx
    jge 2f
    add DWORD PTR [rdi+rax*4], 1
    add rax, 1
    jmp $top
2:  ret
END
done

# The jump over the loop would land in the vector code.
define host_counted_jump_i32 >&3 <<'END'
    xor eax, eax
    test rcx, rcx
    jz .+15
1:  add DWORD PTR [rdi+rax*4], 1
    add rax, 1
    cmp rax, rcx
    jne 1b
    ret
END

# The constant is a distance, though its relocation is that of an address.
define host_distance_i64 >&3 <<'END'
    xor eax, eax
    test rcx, rcx
    jz 2f
1:  mov r8, OFFSET functions - 2f
    shr r8, 32
    mov [rdi+rax*8], r8
    add rax, 1
    cmp rax, rcx
    jne 1b
2:  ret
END

# Every test that can close a counted loop, rising and falling, in both widths.
count=0
counted() {
    local code="mov rax, $1; 1: add [rdi+r9*4], r8d; add r9, 1; $2 1b"
    for code in "$code" "$(sed 's/rax/eax/g; s/rcx/ecx/g' <<<"$code")"; do
        define "counted_$((count += 1))_i32" >&3 \
            <<<"xor eax, eax; xor r9d, r9d; test rcx, rcx; jz 2f; $code; add rax, r9; 2: ret"
    done
}
for jump in jl jle jb jbe; do
    counted 0 "add rax, 3; cmp rax, rcx; $jump"
    counted 0 "add rax, 2; cmp rcx, rax; ${jump/j/jn}"
done
for jump in jg jge ja jae; do
    counted "rcx; add rax, 9" "sub rax, 3; cmp rax, 5; $jump"
done
counted 0 "inc rax; dec rcx; cmp rax, rcx; jl"
for test in "dec rax; jns" "dec rax; jg" "sub rax, 2; jae" "add rax, -1; jc" "dec rax; jnz"; do
    counted rcx "$test"
done

twins cases.s
twins cases.s --vector-size=32 --set=vpu.registers=4
