#!/bin/bash
# Options spelt for ld or for cc arrive in order, from response files too.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel one
host alias
mv one.o 'one, with "quotes".o'
cat >arguments <<'END'
main.o 'one, with "quotes".o'
--defsym alias=one -z now -Wl,-rpath,/first -rpath /sec"on"d
END
quietly pim-ld @arguments -Wl,-o,program
prints '2 4 6 8' ./program
readelf -d program >dynamic
contains dynamic NOW
contains dynamic /first:/second

rejects 'no-such-option' pim-ld @arguments --no-such-option
rejects "needs a value" pim-ld @arguments -rpath
