#!/bin/bash
# Response files, spaces in paths, and options that only one stage uses, under -Werror.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

mkdir "my files" "my temporaries"
mv add.[ch] "my files"
printf '%s\r\n' '-O2 --pim-offload=always' '-I "my files"' "'my files/add.c'" >"my options"
check() {
    TMPDIR="$PWD/my temporaries" exits 0 pim-cc "@my options" main.c -o "my program" -Wall -Werror \
        -std=c11 -D X=1 -include stddef.h -pthread -fno-strict-aliasing -Wa,--noexecstack \
        --include=stddef.h --include stdint.h -Wl,--as-needed -lm
    equal "$(cat err)" ""
    adds_on_pim "./my program"
    pim-cc -c main.c --include-directory "my files" --include limits.h --define-macro X=1 --std c11
}
under_each_compiler check
