#!/bin/bash
# A file without PIM instructions gives the very object that GNU as gives.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

# agrees FILE [OPTION]...
agrees() {
    as "$@" -o gnu.o
    pim-as "$@" -o ours.o
    cmp gnu.o ours.o
}

for syntax in att intel; do
    cc -O2 -g -fPIC -masm=$syntax -x c -S - -o compiled.s <<'END'
#include <stdio.h>
_Thread_local int calls;
int report(const float *values) { return printf("PIM_FENCE; %d %f\n", ++calls, *values); }
END
    agrees compiled.s
done

cat >macro.s <<'END'
.macro apply operation
\operation  # PIM_FENCE
.long \@, GIVEN
.endm
apply nop
END
agrees macro.s -g --defsym GIVEN=3 --noexecstack -march generic64
agrees macro.s --32 --defsym GIVEN=3
: >empty.s
agrees empty.s

as -g --defsym GIVEN=3 -o gnu.o <macro.s
pim-as -g --defsym GIVEN=3 -o ours.o <macro.s
cmp gnu.o ours.o

echo .byte 256 >warns.s
exits 0 pim-as warns.s
contains err 'warns.s:1: warning: value'
