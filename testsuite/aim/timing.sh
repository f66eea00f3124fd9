#!/bin/bash
# AiM's times are what its parameters give in closed form. No two are alike here, so that
# one cannot stand in for another.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >odd.machine <<'EOF'
aim.tck_ps = 1000
aim.queue = 8
aim.burst = 2
aim.tccd = 3
aim.tcl = 47
aim.tcwl = 7
aim.tcl_register = 4
aim.tcwl_register = 5
aim.trtw = 6
aim.twtr = 53
aim.trcd_read = 37
aim.trcd_write = 29
aim.trcd_mac = 59
aim.trcd_multiply = 23
aim.trcd_activate = 83
aim.trcd_copy_out = 67
aim.trcd_copy_in = 43
aim.tras = 61
aim.trp = 31
aim.trc = 97
aim.trrd = 11
aim.trtp = 13
aim.twr = 41
aim.tmod = 19
EOF
declare -A p
while read -r key _ value; do
    p[${key#aim.}]=$value
done <odd.machine

# takes CYCLES LINE...: the dispatcher's first cycle comes on top.
takes() {
    printf '%s\n' "${@:2}" >trace
    exits 0 pim-sim --isa=aim --machine=odd.machine --replay=trace --json=report.json
    equal "$(json report.json .time_ns)" $((1 + $1))
}

run=$((63 * p[tccd])) written=$((p[tcwl] + p[burst])) read=$((p[tcl] + p[burst]))
mac=$((p[trcd_mac] + run + 1))

# Each command alone.
takes "$mac" 'AiM MAC_ABK 64 0xffffffff 0'
takes "$mac" 'AiM MAC_SBK 64 1 5 0'
takes $((p[trcd_multiply] + run + 1)) 'AiM EWMUL 64 1 0'
takes $((p[trcd_copy_out] + run + 1)) 'AiM COPY_BKGB 64 1 0 0'
takes $((p[trcd_copy_in] + run + 1)) 'AiM COPY_GBBK 64 1 0 0'
takes $((p[trcd_activate] + 1)) 'AiM AF 1'
takes $((p[trcd_write] + written)) 'AiM WR_SBK 0 1 0 0'
takes $((p[trcd_read] + read)) 'AiM RD_SBK 0 1 0 0'
takes $((p[trcd_write] + written + p[trp])) 'AiM WR_ABK 0 1 0'
takes $((p[trcd_write] + run + written + p[trp])) 'AiM WR_AFLUT 64'
takes $((p[tmod] + run + p[tcwl_register] + p[burst])) 'AiM WR_GB 64 0 1'
takes 5 'AiM EWADD 9 0 9' 'W GPR 0' 'R GPR 0' 'W CFR 0 1' 'R CFR 0 0' 'AiM EOC'

# An open row serves again. Another must wait for it to recover and close.
takes $((mac + 64 * p[tccd])) 'AiM MAC_ABK 64 1 0' 'AiM MAC_ABK 64 1 0'
takes $((mac - 1 + p[trtp] + p[trp] + mac)) 'AiM MAC_ABK 64 1 0' 'AiM MAC_ABK 64 1 1'
takes $((p[trc] + p[trcd_read] + read)) 'R MEM 0 0 0' 'R MEM 0 0 1'
takes $((2 * (p[trcd_write] + written + p[trp]) + p[twr])) 'AiM WR_ABK 0 1 0' 'AiM WR_ABK 0 1 0'

# Banks overlap, and the pins take time to turn round.
takes $((p[trrd] + p[trcd_read] + read)) 'R MEM 0 0 0' 'R MEM 0 1 0'
takes $((p[trcd_write] + written + p[twtr] + read)) 'W MEM 0 0 0' 'R MEM 0 0 0'
takes $((p[trcd_read] + read + p[trtw] + p[burst])) 'R MEM 0 0 0' 'W MEM 0 0 0'

# Channels overlap, but for a full queue, a barrier or a read of registers.
register=$((p[tcl_register] + p[burst]))
takes $((p[trcd_activate] + 2)) 'AiM AF 1' 'AiM AF 2'
takes $((p[trcd_mac] + run - p[queue] * p[tccd] + 1 + mac)) 'AiM MAC_ABK 64 1 0' 'AiM MAC_ABK 64 2 0'
takes $((2 * mac + 1)) 'AiM MAC_ABK 64 1 0' 'AiM SYNC' 'AiM MAC_ABK 64 2 0'
takes $((2 * (p[tmod] + register) + 1)) 'AiM RD_MAC 0 1' 'AiM RD_AF 0 2'
takes $((2 * p[tmod] + register + 1 + mac)) 'AiM RD_MAC 0 1' 'AiM MAC_ABK 64 1 0'

# Bit 31 of a mask is channel 0, so this finds its row open.
takes $((p[trcd_read] + p[tccd] + read)) 'R MEM 0 0 0' 'AiM RD_SBK 0 0x80000000 0 0'

# Energy: 2 channels open 16 rows and multiply 10 units in each, and 32 stand by.
echo 'AiM MAC_ABK 10 3 0' >trace
exits 0 pim-sim --isa=aim --set=aim.open_fj=1000000 --set=aim.mac_fj=2000000 \
    --set=aim.standby_mw=1000 --replay=trace --json=report.json
equal "$(json report.json '.energy_nj - 32 * .time_ns | round')" $((32 * (1 + 10 * 2)))
