# shellcheck shell=bash
# Sourced by the drivers' tests: a small program with one loop worth offloading.
# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

unset PIM_CC MAKEFLAGS MFLAGS
compilers=(gcc)
if command -v clang >/dev/null; then
    compilers+=(clang)
else
    echo "clang is left out: it is not installed"
fi

echo 'void add(int *a, const int *b, const int *c, long n);' >add.h
cat >add.c <<'END'
#include "add.h"
void add(int *a, const int *b, const int *c, long n)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] + c[i];
}
END
cat >main.c <<'END'
#include "add.h"
int printf(const char *, ...);
static int a[5000], b[5000];
int main(void)
{
    b[4000] = 21;
    add(a, b, b, 5000);
    printf("%d\n", a[4000]);
    return 0;
}
END

# shellcheck disable=SC2034
lifting=(-O2 --pim-offload=always)

# under_each_compiler FUNCTION: runs it in a fresh copy of the files, with PIM_CC set.
under_each_compiler() {
    local files=(*) compiler
    for compiler in "${compilers[@]}"; do
        echo "under $compiler"
        mkdir "$compiler"
        cp -r "${files[@]}" "$compiler"
        cd "$compiler" || exit
        PIM_CC=$compiler "$1"
        cd ..
    done
}

# adds_on_pim PROGRAM: it prints the right sum, and PIM instructions ran.
adds_on_pim() {
    equal "$(pim-sim --functional --report=/dev/null --json=run.json "$1")" 42
    json run.json '.pim.instructions > 0' >/dev/null || fail "$1 ran no PIM instruction"
}

# body FUNCTION FILE: its assembly, with local labels' numbers left out.
body() {
    sed -n "/^$1:/,/^\t\.size\t$1,/{s/\(\.L[A-Za-z_]*\)[0-9_]*/\1/g;s/ *#.*//;p}" "$2" | grep .
}
