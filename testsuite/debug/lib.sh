# shellcheck shell=bash
# What the tests of debugging share.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../sim/lib.sh"

need_gdb() {
    need_program gdb
    gdb -nx -batch -ex 'python import gdb' -ex run /bin/true >probe 2>&1 || true
    grep -q 'exited normally' probe || skip "gdb cannot run programs"
    ! grep -qi 'python' probe || skip "gdb has no Python"
}

# found: the latest report's findings, as "LINE CAUSE REGISTER..." on a line each.
found() {
    jq -r '.findings[] | "\(.line) \(.cause) \(.registers | join(" "))"' report.json
}

# as_marked SOURCE: the findings are those that its comments of the form "#! CAUSE REGISTER..." give.
as_marked() {
    diff <(grep -n '#!' "$1" | sed 's/:.*#!//') <(found | sort -n) || fail "$(cat err)"
}

# Makes try.o, as the tests of launched kernels do.
make_try() {
    compile try -g -I"$top_srcdir/include" <"$top_srcdir/testsuite/launch/try.c"
}

# debug ARGUMENT...: gives gdb, with the script, the commands on standard input. Its output is in
# log. The array "under" may hold a command to run gdb under.
under=()
debug() {
    local commands=(-ex "source $top_srcdir/debugger/pim-gdb.py") line
    while IFS= read -r line; do commands+=(-ex "$line"); done
    "${under[@]}" gdb -nx -batch "${commands[@]}" "$@" >log 2>&1 </dev/null || true
    lacks log Python
}

# shows PATTERN...: the log has lines that match, in this order.
shows() {
    local pattern at=0 skipped
    for pattern; do
        skipped=$(tail -n +$((at + 1)) log | grep -nE -- "$pattern" | sed -n '1s/:.*//p') ||
            fail "after line $at, nothing matches '$pattern':"$'\n'"$(cat log)"
        at=$((at + skipped))
    done
}

# scale.o has a function on wide registers, and main.o calls it twice and then makes it fault.
make_scale() {
    assemble scale <<'EOF'
	.globl scale
	.type scale, @function
scale:	PIM_1024B_LOAD_DWORD V_4_R8192b_0, [rsi]
	PIM_1024B_BROADCAST_DWORD V_4_R8192b_1, xmm0
	PIM_1024B_VFMUL_DWORD V_4_R8192b_2, V_4_R8192b_0, V_4_R8192b_1
	PIM_1024B_STORE_DWORD [rdi], V_4_R8192b_2
	ret
	.size scale, . - scale
EOF
    compile main -g -O0 <<'EOF'
float x[256], y[256];
void scale(float *, const float *, float);
int main(void)
{
    for (int i = 0; i < 256; i++)
        x[i] = i;
    scale(y, x, 0.5);
    scale(y, x, 2);
    scale((float *)4096, x, 3);
}
EOF
}
