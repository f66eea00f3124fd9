#!/bin/bash
# A trace reads the same however it was saved, and wherever the buffer ends.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

awk 'BEGIN { for (i = 0; i < 20000; i++) printf "0x%x %s %d\n", i * 768, i % 3 ? "READ" : "WRITE", i }' >plain
exits 0 pim-sim --replay=plain --request-size=256 --json=plain.json
holds plain.json '.replay | .reads == 13333 and .writes == 6667'

same() {
    exits 0 pim-sim --replay=- --request-size=256 --json=variant.json
    cmp plain.json variant.json
}
sed 's/$/\r/' plain | same
tr '\n' '\r' <plain | same
head -c -1 plain | same
{ printf '\xef\xbb\xbf' && cat plain; } | same
sed 's/ /\t /g; s/^/  /; s/$/ /' plain | same
sed 's/0x//' plain | tr a-f A-F | same
sed 's/$/ # größe\n\n# 0x0 READ 0/' plain | same
dd bs=7 status=none <plain | same

# Both halves of a CRLF are one ending, even in different reads.
{ sed 's/$/\r/' plain && echo bad; } | dd bs=3 status=none |
    refuses '{standard input}:20001:4: error' --replay=- --request-size=256
