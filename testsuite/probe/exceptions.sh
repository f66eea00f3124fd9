#!/bin/bash
# C++: exceptions cross probed frames, and the linker drops a duplicate's probes with it.
# shellcheck source=testsuite/probe/lib.sh
. "$(dirname "$0")/lib.sh"

need_program g++
cat >shared.h <<'EOF'
extern "C" void spin(long n);
extern "C" int printf(const char *, ...);
struct guard { int n; ~guard() { spin(1000); printf("left %d\n", n); } };
template <class T> __attribute__((noinline)) T risky(T n)
{
    guard held{(int)n};
    if (n > 2)
        throw n;
    return n * 2;
}
EOF
cat >one.cc <<'EOF'
#include "shared.h"
extern "C" int attempt(int n) { guard held{-n}; return risky(n) + 1; }
EOF
cat >two.cc <<'EOF'
#include "shared.h"
extern "C" int attempt(int n);
int main()
{
    for (int n = 1; n < 5; n++)
        try { printf("%d\n", attempt(n) + risky(1)); } catch (int thrown) { spin(100000); }
}
EOF
make_spin
for compiler in "g++ -O2" "clang++ -O1 -fno-integrated-as"; do
    command -v "${compiler%% *}" >/dev/null || continue
    $compiler -fPIE -S one.cc two.cc
    as one.s -o one.o
    as two.s -o two.o
    pim-ld one.o two.o spin.o -o native
    ./native >expected
    pim-as --profile one.s -o one.o
    pim-as --profile two.s -o two.o
    for linker in bfd gold lld; do
        command -v "ld.$linker" >/dev/null || continue
        pim-ld -fuse-ld=$linker --gc-sections one.o two.o spin.o -o prog
        ./prog | cmp - expected
        # Eight destructors run in the region, four of them as an exception leaves it.
        equal "$(counts '.host.instructions / 2000 | floor' --region=attempt ./prog)" 8
        cmp out expected
    done
done
