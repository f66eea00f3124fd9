#!/bin/bash
# libpimsim takes no names from a program, and never calls malloc.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

library=${top_builddir:?}/lib/.libs/libpimsim
equal "$(nm -D --defined-only --format=just-symbols "$library.so" | xargs)" \
    "__libc_start_main __pim_issue __pim_probe __sysv_signal sigaction signal sysv_signal"
nm -D --undefined-only "$library.so" >imports
contains imports dl_iterate_phdr
lacks imports alloc

nm --defined-only --extern-only "$library.a" | awk '$2 ~ /[A-VX-Z]/ { print $3 }' >names
contains names __pim_issue
equal "$(grep -Ev '^(__)?pim(sim)?_' names || true)" ""
