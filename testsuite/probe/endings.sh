#!/bin/bash
# The last probes are counted however the program ends, or a library goes.
# shellcheck source=testsuite/probe/lib.sh
. "$(dirname "$0")/lib.sh"

make_spin
# ending STATUS COUNT INSTRUCTIONS: main spins for 24 instructions first.
ending() {
    program prog spin.o <<<"main: push rax; mov edi, 10; call spin; $3"
    exits "$1" pim-sim --json=report.json ./prog
    equal "$(json report.json .host.instructions)" $((24 + $2))
}
ending 3 2 "mov edi, 3; call exit@plt"
ending 4 2 "mov edi, 4; call _exit@plt"
ending 5 3 "mov edi, 5; mov eax, 231; syscall"
ending 134 1 "call abort@plt"
ending 132 1 "ud2"
ending 139 2 "xor eax, eax; mov eax, [rax]; .p2align 5; .byte 0"
ending 139 4 "mov rdi, rsp; xor esi, esi; mov rdx, -1; call memset@plt"

pim-ld -shared spin.o -o libspin.so
compile main <<'EOF'
#include <dlfcn.h>
int main(void)
{
    for (int i = 0; i < 3; i++) {
        void *library = dlopen("./libspin.so", RTLD_NOW);
        ((void (*)(long))dlsym(library, "spin"))(10);
        dlclose(library);
    }
}
EOF
cc main.o -o loader
equal "$(counts .host.instructions ./loader)" 63
