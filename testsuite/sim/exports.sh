#!/bin/bash
# libpimsim takes no names from a program, and never calls malloc.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

library=${top_builddir:?}/lib/.libs/libpimsim
# Its own names have versions, and testsuite/libraries/exports.sh checks them.
equal "$(nm -D --defined-only "$library.so" | awk '$2 != "A" && !/@/ { print $3 }' | xargs)" \
    "__libc_start_main __sysv_signal sigaction signal sysv_signal"
nm -D --undefined-only "$library.so" >imports
contains imports dl_iterate_phdr
lacks imports alloc

nm --defined-only --extern-only "$library.a" | awk '$2 ~ /[A-VX-Z]/ { print $3 }' >names
contains names __pim_issue
equal "$(grep -Ev '^(__)?pim(sim)?_' names || true)" ""
