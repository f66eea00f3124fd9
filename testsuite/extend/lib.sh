# shellcheck shell=bash
# What the tests of users' descriptions share.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../sim/lib.sh"

# extension FILE STATEMENT...
extension() {
    printf '%s\n' 'extend rvu' "${@:2}" >"$1"
}

# binary NAME OPERATION [OPTION]...: NAME.o has a function NAME that gives OPERATION of 12 and 5.
binary() {
    assemble "$1" "${@:3}" <<END
	.globl $1
$1:	PIM_256B_BROADCAST_DWORD V_0_R2048b_0, 12
	PIM_256B_BROADCAST_DWORD V_0_R2048b_1, 5
	PIM_256B_${2}_DWORD V_0_R2048b_2, V_0_R2048b_0, V_0_R2048b_1
	PIM_256B_EXTRACT_DWORD eax, V_0_R2048b_2, 63
	ret
END
}
