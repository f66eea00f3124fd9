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
