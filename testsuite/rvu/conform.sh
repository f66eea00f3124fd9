#!/bin/bash
# Every instruction agrees with a scalar model, under each of the simulator's
# sets of lane loops. cases.h has the outline.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

built=${top_builddir:?}/testsuite/rvu
"$built/generate" >cases.s
pim-as -I . "$top_srcdir/testsuite/rvu/harness.s" -o harness.o
pim-ld harness.o "$built/libconform.a" -o conform

for simd in sse2:sse2 avx2:avx2 avx512:avx512f; do
    echo -n "${simd%:*}: "
    if has_cpu "${simd#*:}"; then
        PIM_SIM_SIMD=${simd%:*} ./conform
    else
        echo "skipped: this processor has no ${simd#*:}"
    fi
done
