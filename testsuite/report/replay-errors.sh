#!/bin/bash
# A mistake in a trace is shown in its place, and leaves no output.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

# bad LINE MESSAGE
bad() {
    printf '0x0 READ 0\n%b\n' "$1" >trace
    refuses "trace:2$2" --replay=trace --request-size=64 --json=a --timeline=b --memory-trace=c
    absent a && absent b && absent c
    lacks err GB/s
}

bad '0x40 W 1' ":6: error: expected READ or WRITE, not 'W'"
equal "$(tail -n 2 err)" $'0x40 W 1\n     ^'
bad '0x40 READS 1' ":6: error: expected READ or WRITE, not 'READS'"
bad '0x40' ':5: error: expected READ or WRITE before the end of the line'
bad '0x40 READ' ':10: error: expected a decimal cycle'
bad 'LD 0x40' ":1: error: expected a hexadecimal address of up to 64 bits, not 'LD'"
for address in 0x 0x4g -0x40 0x40,READ,1 0x10000000000000000; do
    bad "$address READ 1" ':1: error: expected a hexadecimal address'
done
for cycle in -1 1.5 0x10 1e3 9999999999999999 99999999999999999999; do
    bad "0x40 READ $cycle" ':11: error: expected a decimal cycle'
done
bad '0x40 READ 1 64' ":13: error: expected nothing after the cycle, not '64'"
bad '0x40\0 READ 1' ':1: error: expected a hexadecimal address of up to 64 bits; is this a plain'
bad "$(printf %70000s '')" ': error: this line has over 65535 bytes'

printf '\xff\xfe0\0' >wide
refuses 'the file is UTF-16' --replay=wide --request-size=64
echo '# nothing' >empty
refuses "'empty' has no requests" --replay=empty --request-size=64
refuses "cannot read 'missing'" --replay=missing --request-size=64
refuses "cannot read '.': Is a directory" --replay=. --request-size=64
