#!/bin/bash
# Blocks that have run before wait in a batch. A crash or _exit loses none, on any thread.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

assemble probed --profile <<'EOF'
	.globl spin, quit, crash
spin:	dec edi
	jnz spin
	ret
quit:	push rax
	call _exit@plt
crash:	xor edx, edx
	dec edi
	div edi
	jmp crash
EOF
compile main <<'EOF'
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>
void spin(int), quit(int), crash(int);
static sem_t has_spun;
static void *spins(void *unused) { spin(10), spin(10), sem_post(&has_spun), pause(); return NULL; }
int main(int argc, char **argv)
{
    sem_init(&has_spun, 0, 0);
    pthread_create(&(pthread_t){0}, NULL, spins, NULL);
    sem_wait(&has_spun);
    argc > 1 ? crash(5) : quit(3);
}
EOF
pim-ld main.o probed.o -o prog
exits 3 pim-sim --json=report.json ./prog
equal "$(json report.json .host.instructions)" $((2 * 21 + 2))
exits 136 pim-sim --json=report.json ./prog crash
equal "$(json report.json .host.instructions)" $((2 * 21 + 5 * 4))
