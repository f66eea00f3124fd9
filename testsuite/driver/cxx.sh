#!/bin/bash
# C++ goes through the compiler that PIM_CC names, and exceptions pass an offloaded loop.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"
need_program g++

cat >sum.cc <<'END'
extern "C" int printf(const char *, ...);
template <class T> __attribute__((noinline)) void add(T *a, const T *b, long n)
{
    for (long i = 0; i < n; i++)
        a[i] += b[i] + b[i];
    throw a[4000];
}
int main(int argc, char **)
{
    int *a = new int[5000](), *b = new int[5000]();
    b[4000] = 21;
    try {
        add(a, b, 4999 + argc);
    } catch (int sum) {
        printf("%d\n", sum);
    }
}
END
check() {
    PIM_CC=${PIM_CC/gcc/g}++ pim-cc "${lifting[@]}" -g sum.cc -o program
    adds_on_pim ./program
}
under_each_compiler check

# With -g, clang quotes each byte of a float constant in a comment, zeros too.
need_program clang++
cat >zeros.cc <<'END'
int big[100000];
int main(int argc, char **)
{
    float sum = 0;
    for (int i = 0; i < 100000; i++)
        big[i] += i;
    for (int i = 0; i <= argc; i++)
        sum += big[i];
    return sum != 1;
}
END
clang++ -O3 -g -S -fno-integrated-as zeros.cc
grep -qaP '\x00' zeros.s || skip "this clang writes no zero byte"
PIM_CC=clang++ pim-cc -O3 -g --pim-offload=always zeros.cc -o program
./program
