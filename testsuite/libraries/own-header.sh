#!/bin/bash
# A user's description gets a header too, with operands of kinds that RVU lacks.
# shellcheck source=testsuite/libraries/lib.sh
. "$(dirname "$0")/lib.sh"

cat >toy.isa <<'END'
isa toy  revision=1  word=32  "A toy */"
mnemonic "{name}{bytes}"
field op 6:0
field bytes 7  values=64,256
type vreg  vector "v{vault}_{bits}_{index}"  vault=5  index=3
type way   choice  values=up,down
type small integer signed
type gpr   host-gpr
operand d  vreg   15:8   writes
operand w  way    16
operand i  small  23:16
operand g  gpr    27:24  reads writes
format turn  "{d}, {w}"       bits=op,bytes,d,w    zero=31:17
format step  "{d} = {g}({i})" bits=op,bytes,d,i,g  zero=31:28
turn  turn  op=1  unit=int_alu  run=toy_turn  "Turn."
step  step  op=2  unit=int_alu  run=toy_step  "Step."
END
pim-isagen --emit=header -o toy.h toy.isa
cat >f.c <<'END'
#include "toy.h"
#include <pim/rvu.h>
long f(long x) { toy_turn(64, 3, 1 + 1, down); toy_step(256, 0, 7, x, -5); return x; }
END
cc -O2 -I"${top_builddir:?}/include" -Wall -Werror -S f.c
contains f.s 'turn64 down, %v3_512_2'
grep -qE 'step256 v0_2048_7 = %r[a-z]+\(-5\)' f.s

echo 'turn  step  op=3  unit=int_alu  run=toy_step  "Again."' >>toy.isa
echo 'turn_step  turn  op=4  unit=int_alu  run=toy_step  "Clash."' >>toy.isa
rejects 'toy.isa:18: error: the macro for turn_step would be toy_turn_step' \
    pim-isagen --emit=header -o toy.h toy.isa
absent toy.h

# An extension's macros mix with its base's.
cat >mine.isa <<'END'
extend rvu
VAVG rrr op=0xc0 lanes=u32 unit=int_alu { d = (a & b) + ((a ^ b) >> 1) } "Average."
format set "{d} = ({a}), {n}" bits=op,bytes,lane,d,a,n zero=14,63:48,159:68
VSET set lanes=u32 unit=int_alu { d = a }
END
pim-isagen --emit=header -o mine.h mine.isa
cat >main.c <<'END'
#include <pim/rvu.h>
#include "mine.h"
int main(void)
{
    rvu_broadcast_immediate32(64, 0, 74);
    rvu_vindex32(64, 1);
    rvu_mine_vavg32(64, 0, 0, 1);
    rvu_mine_vset32(64, 2, 0);
    rvu_mine_vset32(64, 3, 2, 11);
    return (int)rvu_extract_gpr32(64, 3, 10);
}
END
XDG_CACHE_HOME=$PWD/cache pim-cc --pim-isa=mine.isa -O2 main.c
XDG_CACHE_HOME=$PWD/cache exits 42 ./a.out
