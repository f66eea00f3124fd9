#!/bin/bash
# The README's commands run as shown, and so does the sample report. bootstrap, which runs this
# suite, is left to CI.
# shellcheck source=testsuite/manual/lib.sh
. "$(dirname "$0")/lib.sh"

need_cpu avx2
need_cpu fma
ln -s "$top_srcdir/examples" .
run_page "$top_srcdir/README.md"
run_page "$top_srcdir/doc/reports.md"
