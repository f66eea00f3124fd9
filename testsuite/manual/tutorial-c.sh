#!/bin/bash
# The tutorial from C to a tuned kernel runs as shown.
# shellcheck source=testsuite/manual/lib.sh
. "$(dirname "$0")/lib.sh"

need_cpu avx2
need_cpu fma
run_page "$top_srcdir/doc/tutorial-c.md"
contains run.html 'sum += (a[i] - b[i])'
