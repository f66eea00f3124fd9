#!/bin/bash
# --isa, --machine and --set, which every tool shares.
# shellcheck source=testsuite/isa/lib.sh
. "$(dirname "$0")/lib.sh"

probe --isa=help | grep -q '^rvu .*(default)'
probe --machine=help | grep -q '^hmc2 .*(default)'
probe --set=help >out
contains out 'vpu.registers'

# Table I.
probe >default
for line in 'name = hmc2' 'vaults = 32' 'banks = 16' 'vpu.registers = 8' 'vpu.bytes = 256' \
    'vpu.clock_mhz = 1000' 'latency.int_mul = 3' 'latency.fp_div = 20'; do
    grep -qx "$line" default || fail "the default machine lacks '$line'"
done
probe --machine=hmc2 --isa=rvu --isa=rvu | cmp - default
probe --machine=./default | cmp - default
probe --set=vaults=32.0 --set=banks=016. | cmp - default

# A file states only what differs, and a setting wins wherever it stands.
printf '\xef\xbb\xbf# caf\xc3\xa9\r\nvaults\t= 16 # half\rbanks=8' >small.machine
probe --set=banks=4 --machine=small.machine --set 'latency.fp_div = 9' >out
equal "$(diff default out | sed -n 's/^> //p' | xargs)" \
    'name = small vaults = 16 banks = 4 latency.fp_div = 9'

rejects "unknown instruction set 'rv'; did you mean 'rvu'?" probe --isa=rv
rejects "unknown machine 'cray'; --machine=help lists them" probe --machine=cray
rejects "cannot read 'none.isa'" probe --isa=none.isa
rejects "named 'rvu' is already chosen" probe --isa=rvu --isa="$rvu"
rejects "unknown machine parameter 'valuts'; did you mean 'vaults'?" probe --set=valuts=16
rejects "'latency.fp_alo'; did you mean 'latency.fp_alu'?" probe --set=latency.fp_alo=1
rejects "vaults must be a power of two from 1 to 256, not '24'" probe --set=vaults=24
for value in 0 -1 1.5 8.01 . 8x '' 257 4294967304 99999999999999999999999; do
    rejects "vpu.registers must be a whole number from 1 to 256, not '$value'" \
        probe --set=vpu.registers="$value"
done
rejects 'expected KEY=VALUE' probe --set=vaults
rejects 'expected KEY=VALUE' probe --set=

# A description brings its own units.
rejects "unknown machine parameter 'latency.mac'" probe --set=latency.mac=2
probe --isa="$sketches/aim.isa" --set=latency.mac=2 | grep -x 'latency.mac = 2'

printf 'vaults = 16\n  bnaks = 8\nvpu.bytes = 100\n' >bad.machine
rejects "bad.machine:2:3: error: unknown machine parameter 'bnaks'; did you mean 'banks'?" \
    probe --machine=bad.machine
contains err 'bad.machine:3:13: error: vpu.bytes must be a power of two'
printf 'banks = 8\033[0m\n' >bad.machine
rejects 'bad.machine:1:10: error: stray byte 0x1b' probe --machine=bad.machine
