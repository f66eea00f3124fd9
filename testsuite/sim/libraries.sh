#!/bin/bash
# Libraries share one simulator, and one may take another's address after dlclose.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

for name in ADD MUL; do
    assemble $name <<EOF
	.globl apply, only_$name
	.type only_$name, @function
apply:
only_$name:
	PIM_4B_BROADCAST_DWORD V_0_R32b_0, edi
	PIM_4B_V${name}_DWORD V_0_R32b_0, V_0_R32b_0, V_0_R32b_0
	PIM_4B_EXTRACT_DWORD eax, V_0_R32b_0, 0
	ret
	.size only_$name, . - only_$name
EOF
    pim-ld -shared $name.o -o $name.so
done
make_kernels
compile main <<'EOF'
#include "kernels.h"
#include <dlfcn.h>
int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW);
        assert(library);
        printf("%d ", ((int (*)(int))dlsym(library, "apply"))(7));
        dlclose(library);
    }
}
EOF
cc main.o -o host-only
pim-ld main.o kernels.o -o fat
for program in ./host-only ./fat; do
    equal "$($program ./ADD.so ./MUL.so ./ADD.so)" "14 49 14 "
    equal "$(counts .pim.instructions $program ./ADD.so ./MUL.so ./ADD.so)" 9
    equal "$(json report.json '.functions[0].name')" only_ADD
done
