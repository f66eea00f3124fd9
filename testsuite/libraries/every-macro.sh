#!/bin/bash
# Every entry of the table has macros in <pim/rvu.h>, and they assemble to that entry.
# shellcheck source=testsuite/libraries/lib.sh
. "$(dirname "$0")/lib.sh"

# Calls each macro as its comment says, with and without a count, taking the sizes in turn.
# Every register is written first, and r0 is the only one written after that.
awk 'BEGIN {
         print "#include <pim/rvu.h>\nvoid all(void *p, long i) {"
         split("m p md p s i j i g i f 1.0f w 4 p 0 o 0 imm 7", pairs)
         for (i = 1; i in pairs; i += 2) argument[pairs[i]] = pairs[i + 1]
     }
     /^\/\* [a-z0-9_]+ rvu_/ {
         count = split($0, words, /[][(), ]+/)
         bytes = words[3] ~ /32/ ? 4 * 2 ^ (narrow++ % 12) : 8 * 2 ^ (wide++ % 11)
         list = ""
         for (i = 4; i < count; i++) {
             word = words[i]
             if (word == "" || word == "n") continue
             value = word == "bytes" ? bytes : word in argument ? argument[word] : word ~ /^d/ ? 0 : 1
             list = list (list ? ", " : "") value
         }
         print "rvu_vindex32(" bytes ", 1); " words[3] "(" list ");"
         if (/\[, n\]/) print words[3] "(" list ", i);"
     }
     END { print "}" }' "${top_builddir:?}/include/pim/rvu.h" >all.c

# An instruction, less its size and the values of its operands.
shapes() {
    grep -oE 'PIM_[A-Z0-9_]+.*' | sed -E 's/_[0-9]+B_/_/; s/V_[0-9]+_R[0-9]+b_[0-9]+/V/g
        s/(fs:)?\[[^]]*\]/M/; s/xmm[0-9]+/X/; s/\b[er][a-z0-9]+/G/g; s/ -?[0-9][0-9a-fx]*/ I/g
        s/\s+/ /g; s/ $//' | sort -u
}
pim-isagen --emit=tests "$top_srcdir/isa-spec/rvu.isa" | grep ^accept | shapes >wanted
contains wanted 'PIM_GATHER_QWORD V, M, V, I, V'

for compiler in 'gcc -masm=intel' 'clang -xc++'; do
    command -v "${compiler%% *}" >/dev/null || continue
    PIM_CC=${compiler%% *} pim-cc "${compiler#* }" -Wall -Wextra -Werror -c all.c
    pim-objdump -d --no-show-raw-insn all.o | shapes >made
    equal "$(comm -23 wanted made)" ""
done
