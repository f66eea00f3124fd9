#!/bin/bash
# --placement=auto places large heap blocks, and gives way to any other allocator.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel twice
cc -D_GNU_SOURCE -fno-builtin -w -c "$top_srcdir/testsuite/ld/heap.c"
for kind in -static -pie; do
    quietly pim-ld --placement=auto $kind -pthread heap.o twice.o -o program
    env -i ./program 8192 16
done
exits 0 pim-sim --functional --set=vaults=64 --set=banks=8 ./program 16384 8
exits 0 pim-sim --functional --set=vaults=4 ./program 1024 16

cat >where.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(void)
{
    char *block = malloc(1 << 20);
    puts((size_t)block % 8192 ? "stock" : "placed");
    free(block);
}
END
cat >own.c <<'END'
#include <string.h>
static _Alignas(8192) char pool[1 << 24];
static size_t used = 16;
void *malloc(size_t bytes) { used += (bytes + 31) & -32; return pool + used - ((bytes + 31) & -32); }
void *calloc(size_t count, size_t size) { return malloc(count * size); }
void *realloc(void *old, size_t bytes) { return old ? memmove(malloc(bytes), old, bytes) : malloc(bytes); }
void free(void *block) { (void)block; }
END
echo 'void *__real_malloc(long); void *__wrap_malloc(long n) { return __real_malloc(n); }' >wrap.c
cc -fPIC -fno-builtin -c where.c own.c wrap.c
cc -shared own.o -o libown.so
ar rc own.a own.o

# gives TEXT PIM-LD-ARGUMENT...
gives() {
    quietly pim-ld "${@:2}" -o program
    prints "$1" ./program
}

gives stock where.o twice.o
gives stock --placement=auto --placement=off where.o twice.o
gives stock --placement=auto where.o twice.o own.a
gives stock --placement=auto -static where.o twice.o own.a
gives stock --placement=auto where.o twice.o ./libown.so
gives stock --placement=auto -static --wrap=malloc where.o twice.o wrap.o
gives placed --placement=auto --wrap=malloc where.o twice.o wrap.o
equal "$(LD_PRELOAD=./libown.so ./program)" stock
pim-ld -shared --placement=auto twice.o -o libtwice.so
gives placed --placement=auto where.o --no-as-needed ./libtwice.so

# Without PIM code there is nothing to gain.
cc where.o -o expected
gives stock --placement=auto where.o
cmp expected program
rejects "--placement" pim-ld --placement=on where.o

if cc -fsanitize=address where.o -o expected 2>/dev/null; then
    quietly pim-ld --placement=auto -fsanitize=address where.o twice.o -o program
    equal "$(./program)" "$(./expected)"
fi

need_program c++
c++ -x c++ -c -o new.o - <<'END'
extern "C" int puts(const char *);
int main()
{
    double *block = new double[1 << 17];
    puts((unsigned long)block % 8192 ? "stock" : "placed");
    delete[] block;
}
END
gives placed --placement=auto new.o twice.o
gives placed --placement=auto -static new.o twice.o
