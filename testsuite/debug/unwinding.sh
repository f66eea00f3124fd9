#!/bin/bash
# At every instruction of a site and of the simulator, an unwinder finds the caller and its registers.
# shellcheck source=testsuite/debug/lib.sh
. "$(dirname "$0")/lib.sh"

need_gdb
assemble work <<'EOF'
	.macro clear
	PIM_4B_BROADCAST_DWORD V_0_R32b_1, 0
	.endm
	.globl work
	.type work, @function
work:	.cfi_startproc
	PIM_4B_BROADCAST_DWORD V_0_R32b_0, 0
	push rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset rbp, 0
	clear
	mov rbp, rsp
	.cfi_def_cfa_register rbp
	clear
	pop rbp
	.cfi_def_cfa rsp, 8
	ret
	.cfi_endproc
	.size work, . - work
EOF
compile main -g <<'EOF'
void work(void);
int main(void) { work(); work(); return 0; }
EOF
pim-ld main.o work.o -o prog
cat >walk.py <<'EOF'
import gdb
NAMES = "rax rbx rcx rdx rsi rdi r8 r9 r10 r11 r12 r13 r14 r15".split()
gdb.execute("break *work")
gdb.execute("ignore 1 1")
gdb.execute("run")
for number, name in enumerate(NAMES):
    gdb.execute(f"set ${name} = {100 + number}")
stack = int(gdb.parse_and_eval("$rsp")) + 8
steps = 0
while (frame := gdb.newest_frame()).name() != "main":
    while frame.name() != "work":
        frame = frame.older()
    assert frame.older().name() == "main", gdb.execute("backtrace", to_string=True)
    assert int(frame.older().read_register("rsp")) == stack
    for number, name in enumerate(NAMES):
        assert int(frame.read_register(name)) == 100 + number, name
    gdb.execute("stepi", to_string=True)
    steps += 1
assert steps > 100
print("walked")
EOF
gdb -nx -batch -x walk.py ./prog >log 2>&1 || true
tail -20 log >end
contains end walked
