#!/bin/bash
# Every entry of amc agrees with scalar C, alone and in lock step, in each build of the loops.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

words=${top_builddir:?}/testsuite/launch/words
PIM_SIM_SIMD=sse2 "$words"
if has_cpu avx2 && has_cpu fma; then PIM_SIM_SIMD=avx2 "$words"; fi
if has_cpu avx512vl; then PIM_SIM_SIMD=avx512 "$words"; fi
