#!/bin/bash
# A loop that stays on the host is told why, at its source line.
# shellcheck source=testsuite/lift/lib.sh
. "$(dirname "$0")/lib.sh"

# reason 'BODY' 'REASON' OPTION...
reason() {
    printf 'void g(void);\nlong f(int *a, int *b, float *x, short *h, long n) {\n long s = 0; float t = 0;\n for (long i = 0; i < n; i++) { %s }\n return s + t; }\n' "$1" >loop.c
    gcc -O1 -g -S loop.c
    exits 0 pim-opt --remarks "${@:3}" loop.s
    equal "$(sed 's/: [a-z0-9]* carries/: REGISTER carries/' err)" "loop.c:4: remark: loop in f left alone: $2"
    cmp out loop.s
}

reason 'g();' "it calls g"
reason 'if (a[i]) break; s++;' "when it exits depends on its data"
reason 'a[i] = s = s * 3 + b[i];' "REGISTER carries a value from each iteration into the next"
reason 'a[i + 2] = a[i] + 1;' "what one iteration stores is used 2 later" --offload=always
reason 't += x[i];' "its floating-point reduction would be reordered; --reassociate allows that"
reason 'h[i] += 1;' "it has 16-bit elements, and lanes are 32 or 64 bits"
reason '__asm__("pminub %xmm0, %xmm1");' "it has 8-bit elements, and lanes are 32 or 64 bits"
reason 'a[b[i]] += 1;' "it scatters, and another indexed access may meet the same element"
reason '__atomic_fetch_add(a + i, 1, 0);' "it has an atomic 'add'"
reason 'a[i] = __builtin_bswap32(b[i]);' "'bswap' has no lane-wise form"
reason 'a[i] = b[i] + 1; __asm__("# pim-opt: exclude\n.if 0\nnop\n.endif");' "its function is excluded"
reason 'a[i] = b[i] + 1;' "--offload=off keeps it on the host" --offload=off
