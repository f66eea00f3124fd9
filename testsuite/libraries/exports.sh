#!/bin/bash
# Each shared library exports what its list says, which is what its headers declare.
# shellcheck source=testsuite/libraries/lib.sh
. "$(dirname "$0")/lib.sh"

listed() {
    awk '/^[A-Z_0-9.]+ \{/ { version = $1 }
         /^ +[a-z_0-9]+;$/ { sub(/;/, ""); print $1 "@@" version }' "$top_srcdir/$1" | sort
}

exported() {
    nm -D --defined-only "${top_builddir:?}/lib/.libs/$1" | awk '$2 != "A" { print $3 }' | sort
}

declared() {
    printf '#include <pim/%s.h>\n' "$@" | cc -E -P -I"$top_srcdir/include" - |
        sed '/^static inline/,/^}/d' | grep -oE '\bpim_\w+[([]' | tr -d '([' | sort -u
}

diff <(listed libisa/exports.map) <(exported libisa.so)
diff <(listed libisa/exports.map | sed 's/@.*//' | sort) <(declared isa bundle machine)
diff <(listed sim/runtime/exports.map) <(exported libpimsim.so | grep @)
diff <(listed sim/runtime/exports.map | sed -n '/^pim/s/@.*//p' | sort) <(declared sim alloc launch)
listed libisa/exports.map >names
contains names pim_decode@@LIBISA_0.1
