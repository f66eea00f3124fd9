#!/bin/bash
# gdb's auto-load finds the installed script. The argument is the installation's datadir.
# shellcheck source=testsuite/debug/lib.sh
. "$(dirname "$0")/lib.sh"

need_gdb
make_scale
pim-ld main.o scale.o -o prog
PATH=/usr/bin:/bin "$(command -v gdb)" -nx -batch \
    -iex "add-auto-load-scripts-directory $1/gdb/auto-load" -iex "add-auto-load-safe-path $1" \
    -ex run -ex 'pim print V_4_R8192b_2[255]' -ex 'pim disassemble' ./prog >log 2>&1 || true
shows '= 765$' '^=> .*PIM_1024B_STORE_DWORD'
