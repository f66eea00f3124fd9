#!/bin/bash
# Device assembly goes on one command line with C and with the host's assembly.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

cat >host.c <<'END'
#include "add.h"
#include <pim/launch.h>
#include <stdio.h>
extern const struct pim_kernel store;
long result;
int five(void);
static int a[5000], b[5000];
int main(void)
{
    const union pim_argument argument = pim_integer(five());
    add(a, b, b, 5000);
    if (!pim_run(&store, pim_lane_range(0, 1), &argument, 1, NULL))
        return 1;
    printf("%ld\n", result);
    return 0;
}
END
cat >five.s <<'END'
	.isa rvu
	.globl five
five:	PIM_8B_BROADCAST_QWORD V_0_R64b_0, 1
	mov eax, 5
	ret
END
cat >bare.S <<'END'
#define SUM s0.r0
	.globl store
	.type store, @function
store:	add SUM, SUM, MORE || la s0.r1, result
	repeat 8
	st SUM, [s0.r1]
	halt
END
{ echo '.isa amc'; cpp -P -DMORE=37 bare.S; } >kernel.s

pim-cc "${lifting[@]}" -g host.c add.c five.s kernel.s -o named
adds_on_pim ./named
pim-cc "${lifting[@]}" --pim-isa=amc -DMORE=37 host.c add.c five.s bare.S -o chosen
adds_on_pim ./chosen

pim-cc -c -x assembler - -o piped.o <kernel.s
equal "$(nm piped.o | cut -c18- | tr '\n' ,)" 'U result,T store,'
printf '%s\n' '.isa amc' 'mov s0.r0, 1' 'st s0.r0, [s0.r1]' >early.s
rejects 'early.s:3:4: error: st reads s0.r0' pim-cc -c early.s
absent early.o

exits 0 pim-compare --json=both.json -- -O2 host.c add.c five.s kernel.s
contains out identical
