#!/bin/bash
# Mistakes on the command line and in the input are named, and leave no output.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

echo nop >in.s
rejects "--vpu takes auto|primo|off, not 'on'" pim-opt --vpu=on in.s
rejects "--offload takes auto|always|off" pim-opt --offload=never in.s
rejects "--policy takes auto|primo" pim-opt --policy=fast in.s
rejects "a number of bytes, not '-4'" pim-opt --vector-size=-4 in.s
rejects "rvu has no instructions of 100 bytes" pim-opt --vector-size=100 in.s
exits 0 pim-opt --isa=hmc --isa=rvu --vector-size=1024 in.s
rejects "widest register has 1024 bytes" pim-opt --vector-size=2048 --set=vaults=4 in.s
rejects "not 'nothing'" pim-opt --dump=flow,nothing in.s
rejects "more than one input" pim-opt in.s in.s
rejects "cannot read 'missing.s'" pim-opt missing.s
rejects "would overwrite the input" pim-opt in.s -o ./in.s
rejects "would overwrite the input" pim-opt in.s --summary=in.s
equal "$(cat in.s)" nop

echo stale >out.s
printf 'nop\nnonsense %%eax\n' >bad.s
rejects "bad.s:2" pim-opt bad.s -o out.s
absent out.s

mkdir include
echo '.equ step, 8' >include/step.s
printf '.include "step.s"\n.if wanted\nPIM_64B_LOAD_DWORD VR0, [rdi+step]\n.endif\n' >in.s
exits 0 pim-opt -I include --defsym wanted=1 --syntax=intel --reassociate in.s
contains out 'V_0_R512b_0, [rdi+step]'

printf 'f: nop\n1: PIM_64B_VINDEX_DWORD VR3\ndec eax\njnz 1b\nud2\n' >in.s
exits 0 pim-opt --dump=flow,allocate in.s
contains err 'block 2 in f: taken=2 next=5 dominator=1; live rax'
contains err 'loop 2: depth=1 blocks 2'
contains err 'VR3: lines 2-2, 64 bytes, weight 100, register 0 of vault 0'
