#!/bin/bash
# -fPIC with -shared, -static and -flto all keep the loop on the PIM.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

cc -c main.c
check() {
    pim-cc "${lifting[@]}" -fPIC -shared add.c -o libadd.so
    pim-cc main.o -L. -ladd -Wl,-rpath,"$PWD" -o dynamic
    adds_on_pim ./dynamic
    pim-cc "${lifting[@]}" -flto -c add.c
    pim-cc -O2 -flto -static main.o add.o -o static
    adds_on_pim ./static
}
under_each_compiler check
