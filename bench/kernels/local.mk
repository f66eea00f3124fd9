BENCHMARKS += bench/kernels.sh
SCRIPT_TESTS += testsuite/cc/kernels.sh
EXTRA_DIST += bench/kernels/list bench/kernels/harness.h $(srcdir)/bench/kernels/*.c
