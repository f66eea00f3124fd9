#!/bin/bash
# A C++ inline function's records are kept or dropped with it, and the C++ library is found.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

need_program g++
cat >twice.h <<'END'
inline void twice(int *v)
{
    asm("PIM_16B_LOAD_DWORD (%0), %%V_0_R128b_0\n"
        "PIM_16B_VADD_DWORD %%V_0_R128b_0, %%V_0_R128b_0, %%V_0_R128b_0\n"
        "PIM_16B_STORE_DWORD %%V_0_R128b_0, (%0)" : : "r"(v) : "memory");
}
END
echo 'void first(int *v) { twice(v); }' >first.cc
cat >second.cc <<'END'
extern "C" int printf(const char *, ...);
void first(int *);
int main()
{
    int *v = new int[4]{1, 2, 3, 4};
    try {
        first(v);
        throw 1;
    } catch (int) {
        twice(v);
    }
    printf("%d %d\n", v[0], v[3]);
}
END
for name in first second; do
    g++ -include twice.h -S $name.cc
    pim-as $name.s -o $name.o
done
for linker in $(linkers); do
    quietly pim-ld -fuse-ld="$linker" first.o second.o -o program
    prints '4 16' ./program
    equal "$(pim_lines -j .pim.text program | wc -l)" 3
    quietly pim-ld -fuse-ld="$linker" -r first.o second.o -o both.o
    quietly pim-ld -fuse-ld="$linker" both.o -o program
    prints '4 16' ./program
done
