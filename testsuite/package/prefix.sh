#!/bin/bash
# configure refuses at once a prefix that make install would fail on.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

[ ! -f "$top_srcdir/config.status" ] || skip "the source directory is already configured"
for option in '--prefix=/a b' "--libdir=/it's"; do
    rejects 'install under a plain prefix' "$top_srcdir/configure" "$option"
done
