#!/bin/bash
# Random nests, with the cost model's checks in their guards. The host is made so slow that
# even these short ones are worth offloading.
exec "$(dirname "$0")/nests.sh" 1 1 --pim-offload=auto --pim-set=host.clock_mhz=50 \
    --pim-set=host.uncore_cycles=1
