#!/bin/bash
# A newcomer's first mistakes get their remedy.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

echo 'int main(void) { return 0; }' >main.c

rejects "pim-cc spells '--reassociate' as '--pim-reassociate'" pim-cc --reassociate main.c
exits 2 pim-compare -O2 main.c
contains err "unknown option '-O2'; the compiler's options go after '--'"
exits 2 pim-compare --regoin=main main.c
contains err "did you mean '--region'?"

exits 0 pim-compare main.c
contains err "warning: with no -O option the host's code is unoptimized"
exits 0 pim-compare -- -O0 main.c
lacks err warning
