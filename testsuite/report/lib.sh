# shellcheck shell=bash
# What the tests of pim-sim's reports share.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../sim/lib.sh"

# loop NAME TIMES [OPTION]...: links a program whose function "kernel" runs the code on standard
# input TIMES times. rdi starts at 64 MiB of zeros in vault 0, bank 0; rcx is the loop's.
loop() {
    assemble "$1" "${@:3}" <<EOF
	.globl main
	.type main, @function
	.type kernel, @function
main:	lea rdi, [rip+data+131071]
	and rdi, -131072
	call kernel
	xor eax, eax
	ret
	.size main, . - main
kernel:	mov ecx, $2
again:
$(cat)
	dec ecx
	jnz again
	ret
	.size kernel, . - kernel
	.bss
	.balign 131072
data:	.zero 64 << 20
EOF
    pim-ld "$1.o" -o "$1"
}

# vector_sum NAME TIMES [OPTION]...: each turn reads 16 KiB and writes 8 KiB, in 4 instructions.
vector_sum() {
    loop "$@" <<'EOF'
	PIM_8192B_LOAD_DWORD V_0_R65536b_0, [rdi]
	PIM_8192B_LOAD_DWORD V_0_R65536b_1, [rdi+0x1002000]
	PIM_8192B_VADD_DWORD V_0_R65536b_2, V_0_R65536b_0, V_0_R65536b_1
	PIM_8192B_STORE_DWORD [rdi+0x2004000], V_0_R65536b_2
	add rdi, 8192
EOF
}

# holds FILE CONDITION: in it, "report" is the whole file, and near(X) allows for rounding.
holds() {
    jq -e ". as \$all | def report: \$all; def near(x): (. - x | fabs) <= 1e-9 * x; $2" \
        "$1" >/dev/null ||
        fail "$1 fails '$2':"$'\n'"$(jq -c 'del(.parameters, .vaults, .traceEvents)' "$1")"
}

# refuses MESSAGE OPTION...: pim-sim itself fails, and says so.
refuses() {
    exits 125 pim-sim "${@:2}"
    contains err "$1"
}

matches() {
    grep -Eq -- "$2" "$1" || fail "$1 lacks /$2/:"$'\n'"$(cat "$1")"
}
