#!/bin/bash
# pim-sim reports however the program ends, and gives its status; its own failures are 125.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

make_kernels
compile main <<'EOF'
#include "kernels.h"
#include <sys/wait.h>
int v[64];
int main(int argc, char **argv)
{
    const pid_t sim = getppid();
    add(v, v, v);
    switch (argv[1][0]) {
    case '_': _exit(3);
    case 'k': raise(SIGKILL); break;
    case 't': if (fork() == 0) _exit(kill(sim, SIGTERM)); sleep(20); break;
    case 'e': execl(argv[0], argv[0], "_", NULL); break;
    case 'f': if (fork() == 0) add(v, v, v); else wait(NULL); break;
    case '-': printf("%s %c\n", argv[1], getchar()); return 7;
    }
}
EOF
pim-ld main.o kernels.o -o prog
ends() {
    exits "$1" pim-sim --json=report.json ./prog "$3"
    equal "$(jq -c '[.exit_status, .pim.instructions]' report.json)" "[$1,$2]"
}
ends 3 4 _exit
ends 137 4 kill
ends 143 4 terminate
ends 3 8 exec
ends 0 8 fork
ends 7 4 --help <<<x
equal "$(cat out)" "--help x"
equal "$(counts .pim.instructions true)" 0

# Once the program has ended, an interrupt is pim-sim's. Here it waits for a reader.
mkfifo unread
pim-sim --report=table --json=unread ./prog _exit 2>err &
for _ in {1..600}; do [ -s table ] || sleep 0.1; done
kill -TERM $!
exec 3<>unread
status=0
wait $! || status=$?
equal $status 143
contains err "pim-sim: interrupted by SIGTERM"

refuses() {
    exits 125 pim-sim "${@:2}"
    contains err "$1"
    equal "$(cat out)" ""
}
refuses "no program to run"
refuses "--func" --func ./prog -
refuses "cannot run './missing'" --json=new.json ./missing
absent new.json
refuses "cannot run" ./kernels.h
refuses "nowhere/report.json" --json=nowhere/report.json ./prog -
refuses "is the program itself" --json=prog ./prog -
refuses "vaultz" --set=vaultz=4 ./prog -
PIM_SIM_SIMD=mmx refuses "PIM_SIM_SIMD is 'mmx'" ./prog -
