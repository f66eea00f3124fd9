#!/bin/bash
# Probes change no result, whatever the compiler and its options.
# shellcheck source=testsuite/probe/lib.sh
. "$(dirname "$0")/lib.sh"

compile main <<'EOF'
#include <stdio.h>
unsigned long varied(int seed);
int main(void)
{
    for (int seed = 1; seed < 4; seed++)
        printf("%lu\n", varied(seed));
}
EOF

# try COMPILER LINK-OPTIONS OPTION...
try() {
    command -v "$1" >/dev/null || return 0
    local link
    read -ra link <<<"$2"
    [ "$1" = gcc ] || set -- "$1" "$2" -fno-integrated-as "${@:3}"
    "$1" "${@:3}" -S "$sources/varied.c" -o varied.s
    as -W varied.s -o native.o
    cc "${link[@]/-shared/-pie}" main.o native.o -lm -o native
    ./native >expected
    exits 0 pim-as --profile varied.s -o probed.o
    lacks err "not counted"
    if [ "$2" = -shared ]; then
        pim-ld -shared probed.o -lm -o libvaried.so
        pim-ld main.o "$PWD/libvaried.so" -o probed
    else
        pim-ld "${link[@]}" main.o probed.o -lm -o probed
    fi
    ./probed 2>&1 | cmp - expected
    equal "$(counts '.host.instructions > 10000' ./probed)" true
    cmp out expected
}

try gcc -pie -O0 -g
try gcc -static -O1 -masm=intel -fcf-protection -fstack-protector-all
try gcc -shared -O2 -g -fPIC -fno-plt
try gcc -Wl,--gc-sections -O2 -fPIC -ffunction-sections
try gcc -pie -Os -fPIC -mtls-dialect=gnu2 -masm=intel
try gcc -pie -O2 -fPIC -mcmodel=large
if command -v ld.gold >/dev/null; then
    try gcc "-fuse-ld=gold -fsplit-stack" -O2 -fsplit-stack
fi
try clang -pie -O0 -fPIC
try clang -no-pie -O2 -fno-pic -masm=intel -fintegrated-as -fno-addrsig
try clang -shared -Os -g -fPIC
if has_cpu avx2; then
    try gcc -pie -O3 -mavx2 -mtune=skylake
fi
if has_cpu avx512vl && has_cpu avx512bw && has_cpu avx512dq; then
    try gcc -no-pie -O3 -fno-pic -march=skylake-avx512 -mprefer-vector-width=512
    try clang -pie -O3 -fPIE -march=skylake-avx512 -mprefer-vector-width=512
fi
