#!/bin/bash
# --region finds a function that the compiler has renamed, and explains one that it has inlined.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

called=(one.constprop.0.isra.0 one.cold one._omp_fn.0 two.isra.0 two.isra.1 both both.constprop.0
    piece.part.0 piece.part.0.isra.0)
{
    printf '.globl main\nmain:\n'
    printf 'call %s\n' "${called[@]}"
    printf 'xor eax, eax\nret\n'
    for name in "${called[@]}" unused; do
        printf '%s\n' ".type $name, @function" "$name: PIM_FENCE" ret
    done
} | assemble main
pim-ld main.o -o prog

equal "$(counts '[.region[], .functions[].name]' --region=one ./prog)" \
    '["one",1,"one.constprop.0.isra.0"]'
lacks err warning
equal "$(counts '[.functions[].name]' --region=both ./prog)" '["both"]'
contains err "calls of 'both.constprop.0' are left out"
refuses "choose one of 'two.isra.0', 'two.isra.1'" --region=two ./prog

refuses "has no function 'piece'" --region=piece ./prog
contains err 'note: it may have been inlined; try __attribute__((noinline)) or -fno-inline'
exits 0 pim-sim --region=unused ./prog
contains err "'unused' was never called: it may have been inlined"
strip prog
refuses 'its symbols have been stripped' --region=one ./prog
