#!/bin/bash
# An ordinary Makefile, with a library and dependency files, needs only CC.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

cat >Makefile <<'END'
CFLAGS = -O2 -g -Wall -Werror -MMD -MP
program: main.o libadd.a
	$(CC) $(CFLAGS) -o $@ main.o -L. -ladd -lm
libadd.a: add.o
	$(AR) rc $@ $^
-include *.d
END
check() {
    make -s CC="pim-cc --pim-offload=always"
    adds_on_pim ./program
    make -q
    touch -d '+1 minute' add.h
    exits 1 make -q
}
under_each_compiler check
