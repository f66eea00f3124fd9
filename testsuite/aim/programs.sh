#!/bin/bash
# AiM in programs: the example agrees with the host, and time is as in a replay.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/../sim/lib.sh"

pim-cc --pim-isa=aim -O2 "$top_srcdir/examples/matvec.c" -o matvec
exits 0 pim-sim --region=layer --json=report.json ./matvec
contains out "1024 of 1024 outputs agree"
equal "$(jq -c '[.pim.instructions, .pim.bytes_read, .pim.bytes_written, .energy.device_nj > 0]' \
    report.json)" '[13,4096,2048,true]'

# program LINE...: makes ./program, whose main function is those lines.
program() {
    printf '%s\n' '.globl main' main: "$@" 'xor eax, eax' ret | assemble program --isa=aim
    pim-ld program.o -o program
}

# Nothing waits for the last command but the end of the program, which takes a fixed time.
printf '%s\n' 'AiM WR_GB 64 0 15' 'AiM MAC_ABK 64 15 0' 'AiM RD_MAC 0 15' 'AiM AF 15' >trace
program '.include "trace"'
for cycle in 500 3000; do
    echo "$(counts .time_ns --set=aim.tck_ps=$cycle ./program)" \
        "$(counts .time_ns --set=aim.tck_ps=$cycle --isa=aim --replay=trace)"
done >durations
equal "$(jq -s '1000 * (.[0] - .[1] - .[2] + .[3]) | round | fabs' durations)" 0

program 'AiM PUT_GPR 0, [rsp-128], 4' 'AiM GET_GPR [rsp-128], 0, 3'
equal "$(counts .time_ns --set=aim.tck_ps=1000 --set=aim.host_unit=5 ./program)" $(((4 + 3) * 5))

program 'mov eax, 16' 'AiM PUT_ROW rax, rax, rax, [rsp], 1'
exits 125 pim-sim ./program
contains err "program.s:4: error: there is no bank 16: the last is 15"
