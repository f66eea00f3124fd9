#!/bin/bash
# pim-as and pim-sim --replay take the same trace text, and say where it is wrong.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

printf '%s\n' '# "A comment"; it'\''s [odd]  ' '   ' 'W MEM 0 2 8  ' 'W CFR 0 0' \
    $'\tAiM \tMAC_ABK 0x40  15 0 # café' 'AiM ISR_EOC   ' >plain.trace
{ printf '\xef\xbb\xbf'; sed 's/$/\r/' plain.trace | head -c -2; } >windows.trace
for name in plain windows; do
    pim-as --isa=aim $name.trace -o $name.o
    equal "$(pim-objdump -d $name.o | grep -cE '\b(AiM|W) ')" 4
    exits 0 pim-sim --isa=aim --replay=- --json=$name.json <$name.trace
done
cmp plain.json windows.json
equal "$(jq -c '[.replay.isa, .pim.instructions]' plain.json)" '["aim",4]'
contains err "aim alone replayed the trace"

# refused LINE MESSAGE
refused() {
    printf 'AiM SYNC\n%s\n' "$1" >bad.trace
    exits 125 pim-sim --isa=aim --replay=bad.trace --json=bad.json
    contains err "bad.trace:2:$2"
    absent bad.json
}
refused 'AiM MAC 1 1 0' "1: error: unknown instruction 'AiM MAC'"
rejects "unknown instruction 'AiM MAC'" pim-as --isa=aim bad.trace
refused 'AiM MAC_ABK 65 1 0' "13: error: "
rejects "out of range" pim-as --isa=aim bad.trace
refused 'AiM MAC_ABK 1 1' "16: error: an operand is missing"
refused 'AiM AF all' "8: error: expected a number, not 'all'"
refused $'  AiM \e[1mAF 1' "7: error: stray byte 0x1b"
refused '  AiM AF 1 1' "12: error: unexpected '1'"
refused 'AiM AF 0' "1: error: the mask names no channel"
refused 'AiM WR_ABK 0 3 0' "1: error: the mask of WR_ABK must name one channel"
refused 'AiM RD_MAC 65535 3' "1: error: there is no GPR 65536"
refused 'AiM EWADD 2 0 65535' "1: error: there is no GPR 65536"
refused 'W CFR 3 0' "1: error: there is no CFR 3"
refused 'W CFR 2 8' "1: error: there is no setting 8"
refused 'AiM PUT_GPR 0, [rax], 1' "1: error: PUT_GPR needs a host"

exits 125 pim-sim --isa=aim --replay=/dev/null
contains err "has no instructions"
exits 125 pim-sim --isa=aim --replay=plain.trace --timeline=timeline.json
contains err "a trace of instructions takes no"
