#!/bin/bash
# Options that make no sense together are refused before anything runs or is lost.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

echo '0x0 READ 0' >trace
replay=(--replay=trace --request-size=64)
refuses '--replay needs --request-size' --replay=trace
refuses 'not both' "${replay[@]}" true
refuses '--region needs a program' "${replay[@]}" --region=f
refuses '--trace needs a program' "${replay[@]}" --trace
refuses '--replay needs the time' "${replay[@]}" --functional
refuses 'block_bytes is 256' --replay=trace --request-size=512
refuses '--request-size' --replay=trace --request-size=0
refuses '--outstanding' "${replay[@]}" --outstanding=0
refuses '--outstanding needs --replay' --outstanding=4 true
refuses '--request-size needs --replay or --memory-trace' --request-size=64 true
refuses 'must be a power of two' --memory-trace=a --request-size=48 true
refuses '--memory-trace-format needs --memory-trace' --memory-trace-format=ramulator true
refuses ramulator2 --memory-trace=a --memory-trace-format=gem5 true

for option in --timeline --memory-trace; do
    refuses "$option needs the time" --functional "$option=a" true
done
for option in --report --json --timeline --memory-trace; do
    refuses "cannot write 'no/such'" "$option=no/such" touch ran
    refuses "the output './trace' is the trace itself" "${replay[@]}" "$option=./trace"
    refuses 'cannot write' "${replay[@]}" "$option=/dev/full"
done
refuses "two outputs cannot both go to './a'" --json=a --timeline=./a touch ran
refuses "two outputs cannot both go to '-'" --json=- --report=- touch ran
absent ran && absent a
equal "$(cat trace)" '0x0 READ 0'
