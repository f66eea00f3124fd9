# shellcheck shell=bash
# What the tests of device assembly share.

# shellcheck source=testsuite/as/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# same_words FILE FILE [OPTION]...: both are for amc, and give the same code.
same_words() {
    pim-as --isa=amc "${@:3}" "$1" -o first.o
    pim-as --isa=amc "$2" -o second.o
    readelf -x .text first.o >first.txt
    readelf -x .text second.o >second.txt
    contains first.txt 'Hex dump'
    diff first.txt second.txt
}

# relocations OBJECT: "offset type symbol + addend" for each, in hexadecimal.
relocations() {
    readelf -rW "$1" | awk '/^0/ { sub(/^0+/, "", $1); print ($1 == "" ? 0 : $1), $4, $6, $7, $8 }'
}

# reads_quietly OBJECT: readelf has nothing to complain of.
reads_quietly() {
    exits 0 readelf -a -W -w "$1"
    equal "$(cat err)" ''
}
