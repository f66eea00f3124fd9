#!/bin/bash
# A release's tuning file still names its loop.
# shellcheck source=testsuite/stored/lib.sh
. "$(dirname "$0")/lib.sh"

check() {
    exits 0 pim-opt --remarks --tuning=loop.tuning loop.s
    lacks err warning
    contains err 'loop in twice offloaded at 1024 bytes'
}
for_each_release loop.tuning check
