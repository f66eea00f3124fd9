#!/bin/bash
# Response files, the choice of GNU as, and options that are passed on to it.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

constants 'my file.s' GIVEN
constants plain.s 4
printf -- '--defsym GIV"EN"=4\r\n@inner\r\n' >outer
printf -- "my' 'file.s -o my\\\\ file.o" >inner
pim-as @outer
pim-as plain.s
equal "$(contents 'my file.o')" "$(contents a.out)"
echo @loop >loop
rejects 'name itself' pim-as @loop

printf '#!/bin/sh\necho "$@" >arguments\nexec as "$@"\n' >wrapper
chmod +x wrapper
PIM_AS='./wrapper --64' pim-as --noexecstack plain.s
contains arguments '--64 --noexecstack'
PIM_AS=./nowhere rejects "cannot run './nowhere'" pim-as plain.s
PIM_AS=false rejects 'made no object' pim-as plain.s
rejects "unrecognized option '--bogus'" pim-as --bogus plain.s
rejects "cannot read 'missing.s'" pim-as missing.s
exits 0 pim-as --help
contains out --defsym
