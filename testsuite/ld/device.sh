# shellcheck shell=bash
# Small device objects, and a host that launches them.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# device NAME [PIM-AS-OPTION]... <SOURCE: NAME.o. Its source may use these macros, which
# pass a number in s0.r1. A kernel's answer goes where its first argument points.
device() {
    [ -e macros.inc ] || cat >macros.inc <<'END'
.macro function name, binding=globl
    .\binding \name
    .type \name, @function
\name:
.endm
.macro datum name, value, binding=globl
    .\binding \name
\name: .quad \value
    .size \name, 8
.endm
.macro fetch symbol
    la s0.r2, \symbol
    repeat 2
    ld s0.r1, [s0.r2]
.endm
.macro answer
    st s0.r1, [s0.r0]
    halt
.endm
END
    { echo '.include "macros.inc"' && cat; } >"$1.s"
    pim-as --isa=amc -g "${@:2}" "$1.s" -o "$1.o"
}

# caller NAME CALLEE: NAME.o, whose kernel NAME answers with what CALLEE gives.
caller() {
    printf '%s\n' "function $1" "call s0.r31, $2" answer | device "$1"
}

# giver FILE NAME NUMBER [BINDING]: FILE.o, whose function NAME gives NUMBER.
giver() {
    printf '%s\n' "function $2, ${4:-globl}" "mov s0.r1, $3" 'repeat 2' 'ret s0.r31' | device "$1"
}

# reader NAME SYMBOL: NAME.o, whose kernel NAME answers with the word at SYMBOL.
reader() {
    printf '%s\n' "function $1" "fetch $2" answer | device "$1"
}

# compile NAME [CC-OPTION]... <SOURCE: NAME.o, for the host. It may call show(&kernel).
compile() {
    {
        cat <<'END'
#include <pim/launch.h>
int printf(const char *, ...);
static inline void show(const struct pim_kernel *kernel) {
    long answer = -1;
    struct pim_error error;
    union pim_argument argument = pim_pointer(&answer);
    if (pim_run(kernel, pim_lane_range(0, 1), &argument, 1, &error))
        printf("%ld;", answer);
    else
        printf("%s;", error.message);
}
END
        cat
    } | cc -I"$top_srcdir/include" "${@:2}" -xc -c - -o "$1.o"
}

# launcher KERNEL...: main.o, which prints each kernel's answer and a semicolon.
launcher() {
    {
        printf 'extern const struct pim_kernel %s;\n' "$@"
        echo 'int main(void) {'
        printf 'show(&%s);\n' "$@"
        echo '}'
    } | compile main
}

# gives TEXT PIM-LD-ARGUMENT...: the link is silent, and the program prints TEXT.
gives() {
    quietly pim-ld "${@:2}" -o program
    prints "$1" ./program
}

# refused MESSAGE PIM-LD-ARGUMENT...: the link fails, leaves nothing and names no temporary file.
refused() {
    rejects "$1" pim-ld "${@:2}" -o program
    absent program
    lacks err /pim-
    lacks err pim-device
}
