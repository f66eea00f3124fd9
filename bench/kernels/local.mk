BENCHMARKS += bench/kernels.sh bench/passes.sh
EXTRA_DIST += bench/kernels/list bench/kernels/harness.h $(srcdir)/bench/kernels/*.c
EXTRA_DIST += bench/kernels/lib.sh bench/kernels/limits bench/kernels/sizes
