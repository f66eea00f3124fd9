#!/bin/bash
# The listings in doc/rvu.md assemble, and its functions do what they say.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

# A line whose comment names a syntax is written in that syntax.
awk '
    /^```/ { inside = /asm/; if (inside) print ".intel_syntax noprefix"; next }
    inside && match($0, /# \.[a-z]+_syntax.*/) { print substr($0, RSTART + 2) }
    inside' "$top_srcdir/doc/rvu.md" >guide.s

cat >main.c <<'EOF'
#include <stddef.h>

void add_rows(int *a, const int *b, size_t n);
void clear_negatives(int *a, size_t n);

int main(void)
{
    for (int n = 0; n <= 1024; n++) {
        int a[1100], b[1100];
        for (int i = 0; i < 1100; i++)
            a[i] = -5, b[i] = i % 11;
        add_rows(a, b, n);
        clear_negatives(a, n);
        for (int i = 0; i < 1100; i++)
            if (a[i] != (i >= n ? -5 : b[i] > 5 ? b[i] - 5 : 0))
                return 1;
    }
    return 0;
}
EOF
cc -c main.c
pim-as guide.s -o guide.o
pim-ld main.o guide.o -o guide
exits 0 ./guide
