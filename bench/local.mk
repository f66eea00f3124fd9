# 'make bench' runs each script here, or those in BENCHMARKS=... on its command line.

BENCHMARKS = bench/vector-sum.sh
EXTRA_DIST += $(BENCHMARKS) bench/lib.sh bench/race.c bench/race.h

.PHONY: bench
bench: all
	@export PATH='$(abs_top_builddir)/bin':"$$PATH"; status=0; \
	for script in $(BENCHMARKS); do bash '$(abs_top_srcdir)'/$$script || status=1; done; \
	exit $$status
