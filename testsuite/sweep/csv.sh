#!/bin/bash
# Text in a CSV file stays text.
# shellcheck source=testsuite/sweep/lib.sh
. "$(dirname "$0")/lib.sh"

cat >named.c <<'END'
__attribute__((noinline)) int work(void) __asm__("formula");
int work(void) { volatile int i = 0; while (i < 9999) i++; return 0; }
int main(void) { return work(); }
END
pim-cc --pim-profile -O1 -c named.c
objcopy --redefine-sym 'formula==SUM(1,"2")' named.o
exits 0 pim-compare --vary 'arg==1+1,-5,@a "b"\,c' --vary -DN=$'\xff' --csv=out.csv --json=out.json -- named.o
contains out.csv "job,arg,\"'-DN\",status,"
contains out.csv "1,\"'=1+1\","
contains out.csv "2,-5,"
contains out.csv "3,\"'@a \"\"b\"\",c\","
contains out.csv ",\"'=SUM(1,\"\"2\"\")\","
equal "$(json out.json '.points[2].values | .arg + ."-DN"')" '@a "b",c?'
