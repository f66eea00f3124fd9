#!/bin/bash
# Where a schedule moves work early, it still gives the native results and loads nothing more.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >main.c <<'END'
#include <stdio.h>
#include <sys/mman.h>
enum { PAGE = 4096, WORDS = 1 << 14 };
unsigned trial(int number, int *words, int *end);
int main(void) {
    char *pages = mmap(0, 4 * WORDS + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int *words = (int *)(pages + PAGE);
    mprotect(words, 4 * WORDS, PROT_READ | PROT_WRITE);
    for (int number = 0; number < 16; number++) {
        for (int i = 0; i < WORDS; i++) words[i] = 1 + i * i % 7;
        unsigned hash = trial(number, words, words + WORDS);
        for (int i = 0; i < WORDS; i++) hash = hash * 31 + words[i];
        printf("%d %x\n", number, hash);
    }
}
END
cc -O1 -c main.c -o main.o

# agrees REMARK SETTING OPTION... <TRIAL: and pim-opt makes that remark about the function "loop".
agrees() {
    local machine=(--set=vaults=4 "--set=$2")
    gcc -O1 -fno-inline -fno-ipa-cp -ffp-contract=off -S -xc - -o trial.s
    cc main.o trial.s -o native
    ./native >want
    exits 0 pim-opt --offload=always --remarks "${machine[@]}" "${@:3}" trial.s -o early.s
    grep -q "in loop offloaded.*$1" err || fail "no remark says '$1':"$'\n'"$(cat err)"
    pim-as "${machine[@]}" early.s -o early.o
    pim-ld main.o early.o -o offloaded
    pim-sim --functional "${machine[@]}" ./offloaded >got 2>err || true
    cmp -s want got || fail "$* differs:"$'\n'"$(diff want got | head)"
}

# One group of VPUs bails while another's chunk is under way, which must not have added yet.
for registers in 5 6 8; do
    agrees "a reduction" vpu.registers=$registers --vector-size=256 <<'END'
unsigned loop(long n, int *a, const int *c) {
    unsigned sum = 0, bits = 0;
    for (long i = 0; i < n; i++) {
        const unsigned v = c[i];
        sum += v, bits ^= v, a[c[i]] = 3 * v + 9;
    }
    return 3 * sum + bits;
}
unsigned trial(int number, int *words, int *end) {
    int *c = words + 8000;
    for (int i = 0; i < 1000; i++) c[i] = i == 5 + 61 * number ? 8000 : i;
    return loop(1000, words, c);
}
END
done

# The first iteration is well under way before it wants the row from the one before.
agrees "around its inner loop" vpu.registers=6 <<'END'
void loop(long n, long rows, float *restrict y, const float *b, const float *c, const float *d) {
    for (long j = 0; j < n; j++)
        for (long i = 0; i < rows; i++)
            y[i * n + j] = ((c[i * n + j] + d[i * n + j]) / 3 + 7) * b[i * n + j] + b[(i + 1) * n + j];
}
unsigned trial(int number, int *words, int *end) {
    static float in[3][600];
    for (int i = 0; i < 600; i++) in[0][i] = i % 13, in[1][i] = i % 7, in[2][i] = i % 5;
    loop(30, 1 + number, (float *)words, in[0], in[1], in[2]);
    return 0;
}
END

# OLD is carried and not a kept row, so there is no element before the column's first.
agrees "around its inner loop" vpu.registers=8 <<'END'
void loop(long n, long rows, int *restrict y, const int *b, const int *x) {
    for (long j = 0; j < n; j++) {
        int old = 0;
        for (long i = 0; i < rows; i++) {
            y[i * n + j] = (b[i * n + j] ^ b[(i + 1) * n + j]) * old;
            old = x[32 * i];
        }
    }
}
unsigned trial(int number, int *words, int *end) {
    loop(30, 1 + number, words + 4000, words + 8000, words);
    return 0;
}
END

# Whether a row runs depends on what the one before it stores.
agrees "a reduction" vpu.registers=8 <<'END'
void loop(long rows, long n, int *y, const int *a, const int *flags) {
    for (long i = 0; i < rows; i++) {
        int sum = 1;
        if (flags[i])
            for (long j = 0; j < n; j++) sum += a[i * n + j];
        y[i] = sum & 1;
    }
}
unsigned trial(int number, int *words, int *end) {
    loop(30, 40 + number, number % 2 ? end - 30 : words + 8000, words, end - 30 - number % 2);
    return 0;
}
END
