#!/bin/bash
# A kernel in a library runs, even if another has just been unloaded from its place.
# shellcheck source=testsuite/launch/lib.sh
. "$(dirname "$0")/lib.sh"

for n in 1 2; do
    device "k$n" <<END
	.globl answer
answer:	mov s0.r1, $n
	repeat 2
	st s0.r1, [s0.r0] || halt
END
    pim-ld -shared "k$n.o" -o "libk$n.so"
done
compile main -I"$top_srcdir/include" <<'END'
#include <dlfcn.h>
#include <pim/launch.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        long by_symbol = 0, by_name = 0;
        void *library = dlopen(argv[i], RTLD_NOW);
        union pim_argument a = pim_pointer(&by_symbol), b = pim_pointer(&by_name);
        if (!pim_run(dlsym(library, "answer"), pim_lane_range(0, 1), &a, 1, NULL) ||
            !pim_run(pim_find_kernel("answer", NULL), pim_lane_range(0, 1), &b, 1, NULL))
            return 1;
        printf("%ld%ld", by_symbol, by_name);
        dlclose(library);
    }
    return pim_find_kernel("answer", NULL) != NULL;
}
END
pim-ld main.o -o main
every_way 0 ./main ./libk1.so ./libk2.so ./libk1.so
equal "$(cat out)" 112211
