# 'make bench' runs each script here, or those in BENCHMARKS=... on its command line.

BENCHMARKS = bench/vector-sum.sh bench/probes.sh bench/cube.sh bench/speed-up.sh bench/optimizer.sh
BENCHMARKS += bench/histogram.sh bench/amc.sh bench/tools.sh bench/growth.sh
EXTRA_DIST += $(BENCHMARKS) bench/amc-stopwatch.c bench/histogram.c bench/lib.sh bench/source.awk
EXTRA_DIST += bench/race.c bench/race.h bench/sum.c bench/sum.h

EXTRA_PROGRAMS += bench/cube-rate bench/take-turns
CLEANFILES += bench/cube-rate$(EXEEXT) bench/take-turns$(EXEEXT)
bench_cube_rate_LDADD = $(MODEL_LIBS) libisa/libisa.la

.PHONY: bench
bench: all bench/cube-rate$(EXEEXT) bench/take-turns$(EXEEXT)
	@export PATH='$(abs_top_builddir)/bin:$(abs_top_builddir)/bench':"$$PATH"; status=0; \
	for script in $(BENCHMARKS); do bash '$(abs_top_srcdir)'/$$script || status=1; done; \
	exit $$status

include bench/host/local.mk
include bench/kernels/local.mk
include bench/figures/local.mk
