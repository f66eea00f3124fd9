#!/bin/bash
# --region counts what happens during the calls of one function, however they end.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

make_kernels
assemble first <<'EOF'
	.globl near_jump, relative
near_jump:
	jmp 1f
	ud2
1:	jmp add@PLT
relative:
	lea rdi, [rip+v]
	jmp add@PLT
EOF
compile main <<'EOF'
#include "kernels.h"
#include <pthread.h>
#include <setjmp.h>
#define APART __attribute__((noipa))
int v[64];
static jmp_buf escape;
void near_jump(int *, int *, int *), relative(int *, int *, int *);
APART void tail(void) { add(v, v, v); }
APART void recursive(int n) { if (n) recursive(n - 1); add(v, v, v); v[1]++; }
APART void jumps(void) { add(v, v, v); longjmp(escape, 1); }
APART void unused(void) {}
static void *worker(void *unused) { add(v, v, v); return NULL; }
APART void delegates(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    pthread_join(thread, NULL);
}
int main(void)
{
    v[0] = 1;
    signal(SIGTRAP, SIG_DFL);
    tail(), tail(), recursive(2), delegates(), near_jump(v, v, v), relative(NULL, v, v);
    if (!setjmp(escape))
        jumps();
    add(v, v, v);
    return v[0] != 1 << 10;
}
EOF
within() { counts '[.region.calls, .pim.instructions, .pim.bytes_written]' --region="$1" ./prog; }

pim-ld -shared kernels.o -o libkernels.so
for rest in "kernels.o" "kernels.o -static" "$PWD/libkernels.so"; do
    read -ra words <<<"$rest"
    pim-ld main.o first.o "${words[@]}" -o prog
    equal "$(within main)" "[1,40,2560]"
    equal "$(within add)" "[10,40,2560]"
    equal "$(within tail)" "[2,8,512]"
    equal "$(within recursive)" "[1,12,768]"
    for function in jumps delegates near_jump relative; do
        equal "$(within $function)" "[1,4,256]"
    done
done

equal "$(within unused)" "[0,0,0]"
contains err "warning: 'unused' was never called"
exits 125 pim-sim --region=recursiv ./prog
contains err "has no function 'recursiv'; did you mean 'recursive'?"

need_program c++
c++ -O2 -c -x c++ - -o throws.o <<'EOF'
extern "C" {
void add(int *, int *, int *);
int v[64];
__attribute__((noinline)) void throws() { add(v, v, v); throw 7; }
}
int main()
{
    try { throws(); } catch (int seven) { add(v, v, v); return seven - 7; }
}
EOF
pim-ld throws.o kernels.o -lstdc++ -o prog
equal "$(within throws)" "[1,4,256]"
