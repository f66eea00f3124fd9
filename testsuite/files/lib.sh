# shellcheck shell=bash
# A test writes a file named "clean" and a function that reads one named "$saved". That
# is then saved in every form, and gives the same result or a message with the cause.
# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# Each is a script for sed -z.
harmless_forms=(
    's/\n/\r\n/g'
    's/\n/\r/g'
    's/\n/\r\n/; s/\n/\r/2'
    's/^/\xef\xbb\xbf/; s/\n/\r\n/g; s/\r\n$//'
    's/\n$//'
    's/ /\t/g; s/\n/ \t\n/g'
    's/ note/ größe 行列 \xe2\x80\x9c \xe2\x88\x92 \xc2\xa0\xe2\x80\x8b \xe9\xa0/g'
)

# The bytes, and what a message calls them.
pastes=(
    '\xc2\xa0:a no-break space (U+00A0)'
    '\xa0:a no-break space (byte 0xa0)'
    '\xe2\x80\x8b:a zero-width space (U+200B)'
    '\xe2\x88\x92:a typographic minus (U+2212)'
    '\xe2\x80\x9c:a curly quote (U+201C)'
    '\xef\xbb\xbf:a byte order mark (U+FEFF)'
)

# Like rejects, but pim-sim has a status of its own for failure.
refuses() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    [[ $status = 1 || $status = 125 ]] || fail "'${*:2}' exited with $status: $(cat err)"
    contains err "$1"
}

# reads_alike SAVED COMMAND [SCRIPT...]: after each harmless form, and each SCRIPT.
reads_alike() {
    local saved=$1 command=$2 form
    cp clean "$saved"
    exits 0 "$command"
    [ -s out ] || fail "$command prints nothing"
    cat out err >wanted
    for form in "${harmless_forms[@]}" "${@:3}"; do
        sed -z "$form" clean >"$saved"
        exits 0 "$command"
        cat out err | cmp -s wanted - || fail "$command differs after $form"
    done
}

# names_wide SAVED COMMAND
names_wide() {
    local encoding
    for encoding in UTF-16 UTF-16LE UTF-16BE UTF-32; do
        iconv -f UTF-8 -t $encoding clean >"$1"
        refuses "$1:1: error: the file is ${encoding%?E}; save it as UTF-8" "$2"
    done
}

# names_pastes SAVED COMMAND WORD: with each in front of the first WORD.
names_pastes() {
    local paste line
    line=$(grep -n -m1 -e "$3" clean)
    for paste in "${pastes[@]}"; do
        sed -z "s/$3/${paste%%:*}&/" clean >"$1"
        refuses "note: this is ${paste#*:}" "$2"
        contains err "$1:${line%%:*}:"
    done
}

# takes_every_form SAVED COMMAND WORD [SCRIPT...]
takes_every_form() {
    reads_alike "$1" "$2" "${@:4}"
    names_wide "$1" "$2"
    names_pastes "$1" "$2" "$3"
}
