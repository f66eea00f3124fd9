#!/bin/bash
# A PIM instruction changes no host register, no flag and nothing in the red zone.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

# check KIND COUNT BYTES: fills COUNT registers of that kind, and looks at BYTES of each afterwards.
check() {
    local move=vmovups wide=$1
    has_cpu avx || move=movups
    has_cpu avx && wide=ymm
    has_cpu avx512bw && wide=zmm
    {
        echo '.globl probe; probe: push rbx; push rbp; push r12; push r13; push r14; push r15'
        [ $move = movups ] || echo vzeroupper
        for ((i = 0; i < $2; i++)); do echo "$move $1$i, [rip+before+64*$i]"; done
        if [ "$1" = zmm ]; then
            for i in {0..7}; do echo "kmovq k$i, [rip+before+2048+8*$i]"; done
        fi
        echo 'ldmxcsr [rip+before+2376]; push [rip+before+2368]; popfq'
        for i in {0..15}; do echo "mov rax, [rip+before+2240+8*$i]; mov [rsp-128+8*$i], rax"; done
        local gprs=(rax rcx rdx rbx rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15)
        for i in {0..14}; do echo "mov ${gprs[i]}, [rip+before+2112+8*$i]"; done
        echo 'PIM_8192B_LOAD_DWORD V_0_R65536b_0, [before]
              PIM_8192B_VFDIV_DWORD V_0_R65536b_1, V_0_R65536b_0, V_0_R65536b_0
              PIM_8192B_VFSQRT_QWORD V_0_R65536b_1, V_0_R65536b_0
              nop
              PIM_8B_VMOV_DWORD V_0_R64b_2, V_0_R64b_0
              PIM_8192B_STORE_DWORD [copy], V_0_R65536b_0'
        for i in {0..14}; do echo "mov [rip+after+2112+8*$i], ${gprs[i]}"; done
        for i in {0..15}; do echo "mov rax, [rsp-128+8*$i]; mov [rip+after+2240+8*$i], rax"; done
        echo 'pushfq; pop [rip+after+2368]; cld; stmxcsr [rip+after+2376]'
        for ((i = 0; i < $2; i++)); do echo "$move [rip+after+64*$i], $wide$i"; done
        if [ "$1" = zmm ]; then
            for i in {0..7}; do echo "kmovq [rip+after+2048+8*$i], k$i"; done
        fi
        echo 'pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx; ret'
    } | assemble probe
    compile main -DCOUNT="$2" -DBYTES="$3" <<'EOF'
#include <assert.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
union state {
    struct { uint8_t vectors[32][64]; uint64_t masks[8], gprs[16], red_zone[16], flags; uint32_t mxcsr; };
    uint8_t bytes[8192];
} before, after, copy;
void probe(void);
int main(void)
{
    const uint64_t flags = 0xcd5; /* overflow, direction, sign, zero, adjust, parity, carry */
    for (int round = 0; round < 400; round++) {
        for (size_t i = 0; i < sizeof before; i++)
            before.bytes[i] = rand() >> 8;
        /* In most rounds, only one register uses its whole width. */
        for (int i = 0; i < 16; i++)
            for (int j = 16; j < 64; j++)
                if (j >= BYTES || (round >= 16 && (i != round % 16 || j / 8 != round / 16 % 8)))
                    before.vectors[i][j] = 0;
        before.flags &= flags;
        before.mxcsr = (before.mxcsr & 0xffff) | 0x1f80;
        errno = 1234;
        probe();
        assert(errno == 1234);
        assert(!memcmp(before.vectors, after.vectors, 64 * COUNT));
        assert(COUNT < 32 || !memcmp(before.masks, after.masks, sizeof after.masks));
        assert(!memcmp(before.gprs, after.gprs, 15 * 8));
        assert(!memcmp(before.red_zone, after.red_zone, 128));
        assert((after.flags & flags) == before.flags && after.mxcsr == before.mxcsr);
        assert(!memcmp(&copy, &before, sizeof copy));
    }
}
EOF
    pim-ld main.o probe.o -o prog
    ./prog
    PIM_SIM_SIMD=sse2 exits 0 pim-sim ./prog
}

check xmm 16 16
need_cpu avx
check ymm 16 32
need_cpu avx512bw
check zmm 32 64
