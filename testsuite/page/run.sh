#!/bin/bash
# pim-sim --html draws the report's own figures, under the roofs of the machine in use.
# shellcheck source=testsuite/page/lib.sh
. "$(dirname "$0")/lib.sh"

vector_sum sum 40 --profile
exits 0 pim-sim --json=report.json --html=page.html ./sum
is_sound page.html
equal "$(headings page.html)" 'Where the time went,Vaults,Roofline,Functions,Hot loops'
shows page.html "$(printf '%.3f µs' "$(json report.json '.time_ns / 1000')")"
equal "$(query page.html 'count(//rect[@class="cell"])')" 64

# One addition for each 12 bytes. Under the slope, the share of the roof is that of the peak.
holds report.json '.computed_bytes == 40 * 8192'
shows page.html "$(printf 'at 0.083 op/B, %.0f%% of the roof' \
    "$(json report.json '100 * .bandwidth_gb_per_s / .peak_gb_per_s')")"
shows page.html '32 vaults: 320 GB/s'
shows page.html '32 VPUs: 2048 Gop/s'

# The page changes no report, and is the same each time.
exits 0 pim-sim --json=plain.json ./sum
cmp plain.json report.json
exits 0 pim-sim --html=- ./sum
cmp out page.html

loop one 10 <<'END'
	PIM_256B_LOAD_DWORD V_0_R2048b_0, [rdi+256]
	PIM_256B_VADD_DWORD V_0_R2048b_0, V_0_R2048b_0, V_0_R2048b_0
END
exits 0 pim-sim --set=vaults=4 --set=vpu.clock_mhz=500 --html=page.html ./one
shows page.html '4 vaults: 40 GB/s'
shows page.html '4 VPUs: 128 Gop/s'
equal "$(query page.html '//rect[@class="cell"][@fill-opacity>0]/title/text()' | cut -d: -f1 |
    paste -sd,)" 'vault 1,VPU 0'
exits 0 pim-sim --set=vpu.issue_ps=4000 --set=vaults=256 --html=page.html ./one
shows page.html '256 VPUs: 4096 Gop/s'
equal "$(query page.html 'count(//rect[@class="cell"])')" 512

refuses "cannot write 'no/such'" --html=no/such touch ran
refuses "two outputs cannot both go to 'a'" --json=a --html=a touch ran
refuses 'is the program itself' --html=one ./one
refuses 'cannot write' --html=/dev/full ./one
refuses '--annotate needs --json' --annotate touch ran
absent ran
