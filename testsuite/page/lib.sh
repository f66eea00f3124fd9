# shellcheck shell=bash
# What the tests of pages share. A page is well-formed XML, so xmllint can look inside it.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../report/lib.sh"

need_program xmllint

# query FILE XPATH: SVG's elements need no prefix.
query() {
    sed "s| xmlns='[^']*'||" "$1" | xmllint --nonet --xpath "$2" -
}

# is_sound FILE: it parses, can run and fetch nothing, and has no number that went wrong.
is_sound() {
    equal "$(query "$1" 'count(//script | //img | //link | //a | //@src | //@href
        | //@*[starts-with(name(), "on")])')" 0
    ! grep -Ew 'nan|inf|url|null' "$1" || fail "$1 has that"
}

# shows FILE TEXT, hides FILE TEXT: to a reader.
shows() {
    query "$1" 'string(/)' >shown
    contains shown "$2"
}

hides() {
    query "$1" 'string(/)' >shown
    lacks shown "$2"
}

headings() {
    query "$1" '//h2/text()' | paste -sd,
}
