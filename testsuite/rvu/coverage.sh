#!/bin/bash
# entries.def has every entry of rvu.isa, with the same operands and lane widths.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

awk '
    $1 == "format" {
        split($0, quoted, "\"")
        gsub(/[{},]/, "", quoted[2])
        operands[$2] = quoted[2]
    }
    $1 !~ /^#/ && /[ \t]op=/ {
        widths = ""
        if (match($0, /lanes=[^ \t]+/)) {
            widths = substr($0, RSTART + 6, RLENGTH - 6)
            gsub(/,/, "", widths)
            gsub(/[a-z]/, " ", widths)
        } else if (match($0, /folds=[^ \t]+/)) {
            widths = widths_of[substr($0, RSTART + 6, RLENGTH - 6)]
        }
        widths_of[$1] = widths
        print $1 "(" operands[$2] ")" widths
    }' "$top_srcdir/isa-spec/rvu.isa" | sort >described

"${top_builddir:?}/testsuite/rvu/generate" --entries | sort >tested
diff -u described tested
