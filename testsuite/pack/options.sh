#!/bin/bash
# --pack=off only waits, --remarks gives the gain, and the waits follow the machine.

# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >plain.s <<'END'
.isa amc
mul s0.r1, s0.r1, 3
add s0.r1, s0.r1, 1
mul s1.r1, s1.r1, 3
add s1.r1, s1.r1, 1
halt
END

exits 0 pim-opt --remarks --set latency.lane_mul=4 plain.s
diff out - <<'END'
.isa amc
repeat 4 || mul s0.r1, s0.r1, 3 || mul s1.r1, s1.r1, 3
add s0.r1, s0.r1, 1 || add s1.r1, s1.r1, 1 || halt
END
contains err 'plain.s:2: remark: 5 operations: 2 words (0 idle) and 5 cycles, from 5 words (0 idle) and 11 cycles'

exits 0 pim-opt --pack=off --set latency.lane_mul=7 plain.s
diff out - <<'END'
.isa amc
repeat 7 || mul s0.r1, s0.r1, 3
add s0.r1, s0.r1, 1
repeat 7 || mul s1.r1, s1.r1, 3
add s1.r1, s1.r1, 1
halt
END
equal "$(cat err)" ''
