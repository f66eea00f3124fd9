#!/bin/bash
# Response files nest, quote as GNU's do, and may be saved in any style.

# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

echo nop | as -o 'a "b" c.o'
pim-objdump -d 'a "b" c.o' >expected
same() {
    pim-objdump @arguments | cmp - expected
}
printf '%s\n' "-d a' \"b\" 'c.o" >arguments && same
printf '%s\n' '-d a\ \"b\"\ c.o' >arguments && same
printf '\357\273\277-d\r\n\t"a \\"b\\" c.o"' >arguments && same
mv arguments inner
printf '@empty\r@inner\r' >arguments && : >empty && same

echo @loop >loop
rejects "does 'loop' name itself?" pim-objdump @loop
rejects "cannot read 'missing'" pim-objdump -d @missing
printf -- '-d\n  "open\n' >quote
rejects 'quote:2:3: error: this quote is never closed' pim-objdump @quote
