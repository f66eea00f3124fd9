#!/bin/bash
# --pim-X gives --X to each tool that knows it.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

for option in isa machine set; do
    equal "$(pim-cc --pim-$option=help)" "$(pim-opt --$option=help)"
    equal "$(pim-compare --$option=help)" "$(pim-opt --$option=help)"
done
pim-cc --version >version
contains version pimutils
contains version "$(cc --version | sed -n 1p)"

# An option that a tool gains must be handed on, or be listed here as the driver's own business.
# Device code, which --pack is for, is assembled as written.
pim-cc --help >offered
for option in $( (pim-opt --help; pim-as --help) | grep -o '^  --[a-z-]*'); do
    [[ $option =~ ^--(help|version|summary|defsym|pack)$ ]] || contains offered "--pim-${option#--}"
done

exits 0 pim-cc "${lifting[@]}" -v --pim-set=vaults=16 --pim-vector-size=512 --pim-profile \
    --pim-remarks main.c add.c -o program
grep -q 'pim-opt .*--set=vaults=16 --vector-size=512' err
grep -q 'pim-as --set=vaults=16 --profile' err
grep -q 'pim-ld .*--set=vaults=16' err
grep -q '^add.c:[45]:.*remark: loop in add' err
pim-objdump -d program >code
contains code PIM_512B_
