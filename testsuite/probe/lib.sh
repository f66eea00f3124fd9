# shellcheck shell=bash
# What the tests of pim-as --profile share.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../sim/lib.sh"

# shellcheck disable=SC2034
sources=$top_srcdir/testsuite/probe

# probe NAME [OPTION]...: makes NAME.o, with probes, from the C on standard input.
probe() {
    cc -O2 -D_GNU_SOURCE -Wall -Werror "${@:2}" -x c -S - -o "$1.s"
    pim-as --profile "$1.s" -o "$1.o"
}

# program NAME: a program with probes from the Intel syntax on standard input, which has main.
program() {
    { echo ".globl main"; cat; echo '.section .note.GNU-stack, "", @progbits'; } |
        assemble "$1" --profile
    pim-ld "$1.o" "${@:2}" -o "$1"
}

# spin.o has: void spin(long n), which runs 2n + 1 probed instructions.
make_spin() {
    assemble spin --profile <<'EOF'
	.globl spin
	.type spin, @function
spin:	dec rdi
	jnz spin
	ret
	.size spin, . - spin
	.section .note.GNU-stack, "", @progbits
EOF
}
