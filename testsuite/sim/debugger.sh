#!/bin/bash
# A debugger stops at each PIM line, steps over one, and unwinds from a fault.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

need_program gdb
gdb -nx -batch -ex run /bin/true 2>&1 | grep -q 'exited normally' || skip "gdb cannot run programs"
make_kernels
compile main -g <<'EOF'
#include "kernels.h"
int b[64];
int main(void) { add(NULL, b, b); return 1; }
EOF
pim-ld main.o kernels.o -o prog
gdb -nx -batch -ex 'break kernels.s:5' -ex run -ex step -ex continue -ex backtrace ./prog >log 2>&1
contains log "Breakpoint 1, add () at kernels.s:5"
grep -q '^6.*VADD' log || fail "step did not stop at the next line: $(cat log)"
contains log "in add () at kernels.s:7"
contains log "in main ()"
